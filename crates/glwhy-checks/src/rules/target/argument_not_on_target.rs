use super::lack::{feature, lacking, test_first, topic};
use super::ways_round;
use crate::Target;
use crate::rules::general::availability::is_legacy;
use crate::rules::general::enums::replacement;
use crate::rules::prelude::*;
use crate::state::Format;
use glwhy_gl::registry::{Availability, Enum, enums_with_value};

rule! {
    /// A call is given an enumerant, a flag or a value that the target does not take there.
    ///
    /// The target refuses the call with an error. A query is a warning, since the program then only reads no answer. A
    /// query that finds out the version is a note.
    ///
    /// ## Fix
    /// Use what the finding names in its place, or test the version or extension first.
    ///
    /// ## Example
    /// ```diff es30 webgl2
    ///  texture_2d(4, 4);
    /// -glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_RED);
    /// ```
    /// > WebGL 2 lacks GL_TEXTURE_SWIZZLE_G in glTexParameteri
    ///
    /// ```diff es20 es2.0
    ///  use_plain();
    ///  triangle();
    /// -glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, (GLuint[]){0, 1, 2});
    /// +glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, (GLushort[]){0, 1, 2});
    /// ```
    /// > OpenGL ES 2.0 lacks GL_UNSIGNED_INT indices in glDrawElements: it needs OpenGL ES 3.0 or
    /// > GL_OES_element_index_uint
    "argument-not-on-target": Error,
    OnTargetCall(|family| matches!(family, Family::TexParameter | Family::FramebufferTexture), check),
}

/// A value that every version has, for a use that not every version has.
struct Use {
    families: &'static [Family],
    arg: Arg,
    test: fn(u32, &Call) -> bool,
    /// `{}` stands for the value.
    what: &'static str,
    needs: Availability,
    help: &'static str,
}

/// Versions are ten times their number, and 0 is none.
const fn since([gl, core, es]: [u8; 3], extensions: &'static [(&'static str, u8)]) -> Availability {
    Availability { gl, core, es, es1: false, extensions }
}

/// The bits of the APIs that an extension is for.
const DESKTOP: u8 = 3;
const ES: u8 = 4;
const IMAGES: &[Family] = &[Family::TexImage, Family::TexSubImage, Family::TexStorage, Family::CopyTexImage];

#[rustfmt::skip]
static USES: &[Use] = &[
    Use {
        families: &[Family::DrawElements], arg: Arg::Type, test: |it, _| it == GL_UNSIGNED_INT, what: "{} indices",
        needs: since([10, 10, 30], &[("GL_OES_element_index_uint", ES)]),
        help: "use GL_UNSIGNED_SHORT, and split a mesh of more than 65,535 vertices",
    },
    Use {
        families: &[Family::VertexAttribPointer], arg: Arg::Type, test: |it, _| matches!(it, GL_INT | GL_UNSIGNED_INT),
        what: "{} attributes", needs: since([10, 10, 30], &[]), help: "use GL_FLOAT or GL_SHORT",
    },
    Use {
        families: &[Family::VertexAttribPointer, Family::ColorPointer], arg: Arg::Size, test: |it, _| it == GL_BGRA,
        what: "GL_BGRA as a size", needs: since([32, 32, 0], &[("GL_ARB_vertex_array_bgra", DESKTOP)]),
        help: "give 4, and read `.bgra` in the shader",
    },
    Use {
        families: IMAGES, arg: Arg::Format, test: |it, _| matches!(it, GL_DEPTH_COMPONENT | GL_DEPTH_STENCIL),
        what: "depth textures ({})", needs: since([14, 14, 30], &[("GL_OES_depth_texture", ES), ("GL_ANGLE_depth_texture", ES)]),
        help: "use a depth renderbuffer; for a shadow map, pack the depth into a colour texture",
    },
    Use {
        families: IMAGES, arg: Arg::Type, test: |it, _| it == GL_FLOAT, what: "{} textures",
        needs: since([10, 10, 30], &[("GL_OES_texture_float", ES)]), help: "pack the values into GL_UNSIGNED_BYTE channels",
    },
    Use {
        families: IMAGES, arg: Arg::InternalFormat, test: |it, _| Format::of(it).is_some_and(|it| it.bits > 0),
        what: "{} as a texture's format",
        needs: since([11, 11, 30], &[("GL_OES_required_internalformat", ES), ("GL_EXT_texture_storage", ES)]),
        help: "give the same unsized format as in `format`, such as GL_RGBA",
    },
    Use {
        families: IMAGES, arg: Arg::InternalFormat, test: |it, _| matches!(it, GL_DEPTH_COMPONENT | GL_DEPTH_STENCIL),
        what: "the unsized internal format {}", needs: since([14, 14, 0], &[("GL_OES_depth_texture", ES)]),
        help: "give a sized one: GL_DEPTH_COMPONENT24 with GL_UNSIGNED_INT, or GL_DEPTH24_STENCIL8",
    },
    Use {
        families: IMAGES, arg: Arg::InternalFormat, test: |it, _| matches!(it, GL_RED | GL_RG), what: "the unsized internal format {}",
        needs: since([30, 30, 0], &[("GL_ARB_texture_rg", DESKTOP), ("GL_EXT_texture_rg", ES)]),
        help: "give a sized one, such as GL_R8 or GL_RG8; in the oldest versions, GL_LUMINANCE",
    },
    Use {
        families: IMAGES, arg: Arg::InternalFormat, test: |it, _| matches!(it, GL_SRGB | GL_SRGB_ALPHA), what: "the unsized internal format {}",
        needs: since([21, 21, 0], &[("GL_EXT_sRGB", ES)]), help: "give GL_SRGB8 or GL_SRGB8_ALPHA8, with GL_RGB or GL_RGBA as `format`",
    },
    Use {
        families: IMAGES, arg: Arg::InternalFormat,
        test: |it, call| call.uint(Arg::Format) == Some(it) && matches!(call.uint(Arg::Type), Some(GL_FLOAT | GL_HALF_FLOAT)),
        what: "floats with the unsized internal format {}", needs: since([10, 10, 0], &[("GL_OES_texture_float", ES)]),
        help: "give a sized one, such as GL_RGBA16F or GL_RGBA32F",
    },
    Use {
        families: IMAGES, arg: Arg::InternalFormat, test: |it, _| it == GL_ALPHA, what: "{} textures",
        needs: since([10, 0, 20], &[]), help: "use GL_RED, and read `.r` in the shader",
    },
    Use {
        families: IMAGES, arg: Arg::InternalFormat, test: |it, _| it == GL_STENCIL_INDEX8, what: "{} textures",
        needs: since([44, 44, 32], &[("GL_ARB_texture_stencil8", DESKTOP), ("GL_OES_texture_stencil8", ES)]),
        help: "use GL_DEPTH24_STENCIL8",
    },
    Use {
        families: &[Family::TexBuffer, Family::TexBufferRange], arg: Arg::InternalFormat,
        test: |it, _| matches!(it, GL_RGB32F | GL_RGB32I | GL_RGB32UI), what: "{} buffer textures",
        needs: since([40, 40, 32], &[("GL_ARB_texture_buffer_object_rgb32", DESKTOP), ("GL_OES_texture_buffer", ES), ("GL_EXT_texture_buffer", ES)]),
        help: "pad each element to four channels",
    },
    Use {
        families: &[Family::FramebufferTexture], arg: Arg::Level, test: |it, _| it > 0, what: "drawing to a mipmap level above 0",
        needs: since([10, 10, 30], &[("GL_OES_fbo_render_mipmap", ES)]), help: "give each level a texture of its own",
    },
    Use {
        families: &[Family::Uniform], arg: Arg::Transpose, test: |it, _| it != 0, what: "`transpose` as GL_TRUE",
        needs: since([10, 10, 30], &[]), help: "pass GL_FALSE, and transpose the matrix in the program",
    },
    Use {
        families: &[Family::BlendFunc], arg: Arg::Dfactor, test: |it, _| it == GL_SRC_ALPHA_SATURATE,
        what: "{} as the destination's factor", needs: since([33, 33, 30], &[("GL_ARB_blend_func_extended", DESKTOP), ("GL_EXT_blend_func_extended", ES)]),
        help: "use another factor",
    },
    Use {
        families: &[Family::Enable, Family::Disable], arg: Arg::Cap,
        test: |it, _| matches!(it, GL_TEXTURE_1D | GL_TEXTURE_2D | GL_TEXTURE_3D | GL_TEXTURE_CUBE_MAP), what: "{}",
        needs: since([10, 0, 0], &[]), help: "remove the call: a shader samples a texture without it",
    },
    Use {
        families: &[Family::TexParameter], arg: Arg::Pname, test: |it, _| it == GL_TEXTURE_CUBE_MAP_SEAMLESS, what: "{}",
        needs: since([0, 0, 0], &[("GL_ARB_seamless_cubemap_per_texture", DESKTOP)]), help: "enable it for all textures with glEnable",
    },
];

/// Programs ask for these to learn which kind of context they have, and are ready for no answer.
const VERSION_QUERIES: [u32; 5] =
    [GL_MAJOR_VERSION, GL_MINOR_VERSION, GL_CONTEXT_FLAGS, GL_CONTEXT_PROFILE_MASK, GL_NUM_EXTENSIONS];

fn check(success: &Success, target: &Target) -> Option<Diagnosis> {
    let call = &success.call;
    // Another rule knows which formats can be read.
    if call.family() == Family::ReadPixels && target.profile.is_es() {
        return None;
    }
    let unknown = enumerants(success).into_iter().find_map(|names| unknown(success, target, &names));
    unknown.or_else(|| USES.iter().find_map(|it| lacking_use(call, target, it)))
}

fn lacking_use(call: &Call, target: &Target, of: &Use) -> Option<Diagnosis> {
    let value = call.uint(of.arg).filter(|&it| of.families.contains(&call.family()) && (of.test)(it, call))?;
    let what = format!("{} in {}", of.what.replace("{}", &name(value).to_string()), call.name());
    (!target.profile.offers(&of.needs))
        .then(|| lacking(target, &what, &[&of.needs], None).help(of.help).about(topic("target argument", of.help)))
}

/// The names of each enumerant and flag that the call is given.
fn enumerants(success: &Success) -> Vec<Vec<&'static Enum>> {
    /// Below this, unrelated enumerants share their values.
    const FIRST_UNIQUE: u32 = 0x200;
    let (call, mut all) = (&success.call, Vec::new());
    let in_group =
        |group: Group, value| enums_with_value(value).iter().filter(|it| it.groups.contains(&group)).collect();
    for (at, param) in call.params().iter().enumerate() {
        let (value, is_setting) = (call.int_at(at) as u32, param.arg == Arg::Param && takes_enums(call));
        match (param.kind, param.group) {
            (_, Some(Group::TextureUnit)) => {}
            (Kind::Bitfield, Some(group)) if value != u32::MAX => {
                all.extend(
                    (0..32).map(|bit| value & (1 << bit)).filter(|&bit| bit != 0).map(|bit| in_group(group, bit)),
                );
            }
            (Kind::Enum, Some(group @ Group::PrimitiveType)) => all.push(in_group(group, value)),
            (Kind::Enum, _) | (Kind::I32 | Kind::F32, _)
                if value >= FIRST_UNIQUE
                    && (param.kind == Kind::Enum || is_setting || param.arg == Arg::InternalFormat) =>
            {
                all.push(
                    enums_with_value(value)
                        .iter()
                        .filter(|it| !it.name.ends_with("_BIT") && !it.name.contains("_BIT_"))
                        .collect(),
                );
            }
            _ => {}
        }
    }
    all
}

fn takes_enums(call: &Call) -> bool {
    let is_of_sampling = matches!(call.family(), Family::TexParameter | Family::SamplerParameter);
    is_of_sampling
        && matches!(call.uint(Arg::Pname), Some(GL_TEXTURE_MAG_FILTER..=GL_TEXTURE_WRAP_T | GL_TEXTURE_WRAP_R))
}

fn unknown(success: &Success, target: &Target, names: &[&'static Enum]) -> Option<Diagnosis> {
    let (call, value) = (&success.call, names.first()?.value);
    // The registry has gaps, so what it denies this driver too is not held against the target.
    let own =
        names.iter().find(|it| success.profile().offers(it.availability())).filter(|_| !target.has_enum(names))?;
    let shown = names.iter().find(|it| own.name.starts_with(it.name)).unwrap_or(own).name;
    let (all, left_out): (Vec<_>, _) = (names.iter().map(|it| it.availability()).collect(), target.way_round(names));
    let (feature, is_query) = (feature(&all), ["glGet", "glIs"].iter().any(|it| call.name().starts_with(it)));
    let help = (left_out.or(is_legacy(&all).then(|| replacement(call.family(), value)).flatten()))
        .or(ways_round::of_enum(value).filter(|_| target.profile.is_es()))
        .or(feature.and_then(ways_round::of_feature))
        .filter(|_| !is_query);
    let severity = match is_query {
        true if VERSION_QUERIES.contains(&value) => Severity::Note,
        true => Severity::Warning,
        false => Severity::Error,
    };
    Some(
        lacking(target, &format!("{shown} in {}", call.name()), &all, left_out)
            .help(help.map_or_else(|| test_first(target, &all), str::to_owned))
            .severity(severity)
            .about(topic(
                if is_query { "target query" } else { "target argument" },
                left_out.or(feature).unwrap_or(shown),
            )),
    )
}
