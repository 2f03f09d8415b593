//! Messages that drivers send about correct programs.

use super::{Source, Type};

/// What a known message is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Chatter {
    /// It tells the author nothing.
    Noise,
    /// It tells of a cost that correct programs also pay: worth a count, not a warning.
    Cost,
}

struct Known {
    /// Part of `GL_VENDOR`; empty for Mesa's messages, as its drivers name many vendors.
    vendor: &'static str,
    /// `None` where the driver numbers its messages as it goes.
    id: Option<u32>,
    opening: &'static str,
    worth: Chatter,
}

const fn known(vendor: &'static str, id: Option<u32>, opening: &'static str, worth: Chatter) -> Known {
    Known { vendor, id, opening, worth }
}

const KNOWN: &[Known] = &[
    known("NVIDIA", Some(131185), "Buffer detailed info", Chatter::Noise),
    known("NVIDIA", Some(131169), "Framebuffer detailed info", Chatter::Noise),
    known("NVIDIA", Some(131186), "Buffer performance warning", Chatter::Cost),
    known("NVIDIA", Some(131218), "Program/shader state performance warning", Chatter::Cost),
    known("NVIDIA", Some(131154), "Pixel-path performance warning", Chatter::Cost),
    // Of any other texture, this id tells of a real mistake.
    known("NVIDIA", Some(131204), "Texture state usage warning: The texture object (0) ", Chatter::Noise),
    known("NVIDIA", Some(131204), "Texture state usage warning: Texture 0 ", Chatter::Noise),
    known("Intel", Some(8), "API_ID_REDUNDANT_FBO", Chatter::Noise),
    known("Intel", None, "API_ID_RECOMPILE_FRAGMENT_SHADER", Chatter::Cost),
    known("Qualcomm", None, "Namespace collision detected", Chatter::Noise),
    known("Qualcomm", None, "EsxBufferObject::Map", Chatter::Noise),
    known("", None, "Shader Stats", Chatter::Noise),
    known("", None, "Compiling vertex shader variant", Chatter::Noise),
    known("", None, "Compiling fragment shader variant", Chatter::Noise),
    // Statistics from Mesa's drivers for Intel: `FS SIMD16 shader: 14 inst, 0 loops, 322 cycles`.
    known("", None, "VS SIMD", Chatter::Noise),
    known("", None, "TCS SIMD", Chatter::Noise),
    known("", None, "TES SIMD", Chatter::Noise),
    known("", None, "GS SIMD", Chatter::Noise),
    known("", None, "FS SIMD", Chatter::Noise),
    known("", None, "CS SIMD", Chatter::Noise),
];

/// Whether a message is known chatter of the driver whose `GL_VENDOR` is `vendor`. Only a driver's own performance and
/// "other" messages can be: never an error, undefined behavior or what the program inserted.
pub fn classify(vendor: &str, source: Source, ty: Type, id: u32, text: &str) -> Option<Chatter> {
    if !matches!(source, Source::API | Source::SHADER_COMPILER) || !matches!(ty, Type::PERFORMANCE | Type::OTHER) {
        return None;
    }
    let fits = |known: &&Known| {
        vendor.contains(known.vendor) && known.id.is_none_or(|known| known == id) && text.starts_with(known.opening)
    };
    KNOWN.iter().find(fits).map(|known| known.worth)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NVIDIA: &str = "NVIDIA Corporation";
    const INFO: &str = "Buffer detailed info: Buffer object 1 will use VIDEO memory";

    #[test]
    fn vendor_source_type_id_and_words_must_all_fit() {
        assert_eq!(classify(NVIDIA, Source::API, Type::OTHER, 131185, INFO), Some(Chatter::Noise));
        assert_eq!(classify("Intel", Source::API, Type::OTHER, 131185, INFO), None);
        assert_eq!(classify(NVIDIA, Source::APPLICATION, Type::OTHER, 131185, INFO), None);
        assert_eq!(classify(NVIDIA, Source::API, Type::OTHER, 131076, INFO), None);
        assert_eq!(classify(NVIDIA, Source::API, Type::OTHER, 131185, "Usage warning"), None);
    }

    #[test]
    fn an_error_is_never_chatter() {
        for known in KNOWN {
            let classify = |ty| classify(known.vendor, Source::API, ty, known.id.unwrap_or(1), known.opening);
            assert_eq!(classify(Type::PERFORMANCE), Some(known.worth));
            assert_eq!(classify(Type::ERROR), None);
        }
    }

    #[test]
    fn an_unusable_texture_is_noise_only_if_it_is_the_default_one() {
        let about = |name: u32| {
            let text =
                format!("Texture state usage warning: The texture object ({name}) bound to texture image unit 0");
            classify(NVIDIA, Source::API, Type::OTHER, 131204, &text)
        };
        assert_eq!((about(0), about(3)), (Some(Chatter::Noise), None));
    }
}
