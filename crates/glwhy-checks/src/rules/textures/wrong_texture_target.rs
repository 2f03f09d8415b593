use super::arguments::{REFUSED, is_multisample, kind_of, one_of};
use crate::rules::prelude::*;
use crate::state::{texture_binding_name, texture_target_of};

rule! {
    /// A texture function is given a kind of texture that it does not serve.
    ///
    /// A cube map is bound and configured as a whole, but filled face by face. An array texture takes the functions
    /// of one more dimension than its images have. Multisample textures have functions of their own.
    ///
    /// ## Fix
    /// Pass one of the targets that the finding lists, or call the function that serves this one.
    ///
    /// ## Example
    /// ```diff core33
    ///  glBindTexture(GL_TEXTURE_CUBE_MAP, 0);
    /// -GLenum target = GL_TEXTURE_CUBE_MAP;
    /// +GLenum target = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    ///  glTexImage2D(target, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > glTexImage2D takes one face of a cube map at a time, not GL_TEXTURE_CUBE_MAP
    ///
    /// ```diff core45
    ///  GLuint layers;
    ///  glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &layers);
    /// -glTextureStorage2D(layers, 1, GL_RGBA8, 4, 4);
    /// +glTextureStorage3D(layers, 1, GL_RGBA8, 4, 4, 2);
    /// ```
    /// > glTextureStorage2D does not work on texture 1, which is a 2D array texture
    ///
    /// ```diff core33
    ///  GLuint texture = texture_2d(4, 4);
    /// -glBindTexture(GL_TEXTURE0, texture);
    /// +glBindTexture(GL_TEXTURE_2D, texture);
    /// ```
    /// > glBindTexture is given the unit GL_TEXTURE0 where it takes a target
    "wrong-texture-target": Error,
    OnFailure(&[], REFUSED, check),
}

/// 1, 2 or 3, for a function that has a form for each.
fn dimensions(call: &Call) -> usize {
    let sides: [&[Arg]; 3] = [&[Arg::Width], &[Arg::Height], &[Arg::Depth, Arg::Zoffset]];
    sides.iter().rposition(|side| call.int(side).is_some()).map_or(0, |at| at + 1)
}

/// The targets that a function serves, with a cube map as a whole.
fn served(call: &Call) -> Option<Vec<u32>> {
    use Family::*;
    let is_direct = call.uint(Arg::Target).is_none();
    let mipmapped = [GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP];
    let mipmapped = [&mipmapped[..], &[GL_TEXTURE_1D_ARRAY, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP_ARRAY]].concat();
    Some(match (call.family(), dimensions(call)) {
        (TexImageMultisample | TexStorageMultisample, 2) => vec![GL_TEXTURE_2D_MULTISAMPLE],
        (TexImageMultisample | TexStorageMultisample, _) => vec![GL_TEXTURE_2D_MULTISAMPLE_ARRAY],
        (TexBuffer | TexBufferRange, _) => vec![GL_TEXTURE_BUFFER],
        (GenerateMipmap, _) => mipmapped,
        (GetTexImage | GetTexSubImage | GetCompressedTexImage, _) => [&mipmapped[..], &[GL_TEXTURE_RECTANGLE]].concat(),
        (
            family @ (TexImage
            | TexStorage
            | CompressedTexImage
            | CopyTexImage
            | TexSubImage
            | CompressedTexSubImage
            | CopyTexSubImage),
            count,
        ) => {
            let mut targets = match count {
                1 => vec![GL_TEXTURE_1D],
                2 => vec![GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_1D_ARRAY],
                _ => vec![GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP_ARRAY],
            };
            // Direct state access fills a cube map as six layers.
            targets.extend(
                (count == if is_direct && family != TexStorage { 3 } else { 2 }).then_some(GL_TEXTURE_CUBE_MAP),
            );
            targets
        }
        _ => return None,
    })
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    use Family::*;
    let (call, function) = (&failure.call, failure.call.name());
    let given = call.uint([Arg::Textarget, Arg::Target]);
    let takes_whole =
        matches!(call.family(), BindTexture | TexParameter | GetTexParameter | GenerateMipmap | TexStorage);
    let takes_face = matches!(call.family(), GetTexImage | GetTexLevelParameter | GetCompressedTexImage)
        || (dimensions(call) == 2 && !takes_whole && served(call).is_some_and(|it| it.contains(&GL_TEXTURE_2D)))
        || call.func() == Func::FramebufferTexture2D;
    match given {
        Some(GL_TEXTURE_CUBE_MAP) if takes_face => Some(
            Diagnosis::new(format!("{function} takes one face of a cube map at a time, not GL_TEXTURE_CUBE_MAP"))
                .help("pass GL_TEXTURE_CUBE_MAP_POSITIVE_X + i, for i from 0 to 5"),
        ),
        Some(face) if takes_whole && face != texture_target_of(face) => Some(
            Diagnosis::new(format!("{function} takes a whole cube map, not the face {}", name(face)))
                .help("pass GL_TEXTURE_CUBE_MAP"),
        ),
        Some(unit @ GL_TEXTURE0..=GL_TEXTURE31) if takes_whole || takes_face => Some(
            Diagnosis::new(format!("{function} is given the unit {} where it takes a target", name(unit)))
                .help("choose the unit with glActiveTexture, then pass a target such as GL_TEXTURE_2D"),
        ),
        Some(number @ 1..GL_TEXTURE_1D)
            if (takes_whole || takes_face) && call.object(ObjectKind::Texture).is_none() =>
        {
            let texture = failure.texture(number)?;
            let message = format!("{function} is given {number}, the name of {texture}, where it takes a target");
            Some(Diagnosis::new(message).help(format!("bind the texture, then pass {}", name(texture.target))))
        }
        _ => unserved(failure),
    }
}

fn unserved(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let targets = served(call)?;
    let (target, what, born) = match call.uint(Arg::Target) {
        Some(given) => (texture_target_of(given), name(given).to_string(), None),
        None => {
            let texture = failure.texture_of(call)?;
            (texture.target, texture.to_string(), texture.history()?.born.as_ref())
        }
    };
    if targets.contains(&target) || texture_binding_name(target).is_none() {
        return None;
    }
    let help = match (target, dimensions(call)) {
        (_, 2..) if is_multisample(target) => "give it storage with a Multisample function, and fill it by drawing",
        (GL_TEXTURE_3D | GL_TEXTURE_2D_ARRAY | GL_TEXTURE_CUBE_MAP_ARRAY, 1 | 2) => "call the 3D form of the function",
        (GL_TEXTURE_CUBE_MAP, 2) if targets.len() > 1 => "call the 3D form, with the face's number as `zoffset`",
        _ => "check which texture and target are meant",
    };
    let offered = targets.into_iter().filter(|&target| failure.profile().offers_enum(target));
    Some(
        Diagnosis::new(format!("{} does not work on {what}, which is {}", call.name(), kind_of(target)))
            .note(format!("it serves {}", one_of(offered)))
            .related(born, format!("its target became {} here", name(target)))
            .help(help),
    )
}
