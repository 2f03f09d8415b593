//! Puts stand-ins in the export tables of GL libraries, and in the import tables that were filled before that.
//!
//! No code is changed, so no thread can be caught in a half-written instruction, and a driver's calls within itself stay
//! its own. With the exports changed, `GetProcAddress`, delayed imports and later modules need no hook.

use super::{kernel, wgl};
use crate::hooks::hook::Hook;
use crate::hooks::{is_graphics, stand_in};
use crate::system::Module;
use crate::system::libraries::{self, Reals, file_name};
use crate::system::pe::{self, Entry, Image};

/// How the file names of GL libraries start. A vendor's driver may export the same functions, and is left alone.
const GL_LIBRARIES: [&str; 4] = ["opengl32", "libegl", "libgles", "osmesa"];

/// # Safety
/// The loader's lock must be held, here and in the functions below.
pub unsafe fn take_in(new: Vec<Module>) {
    let mut has_gl = false;
    // SAFETY: under the lock, no module is unloaded.
    unsafe {
        for module in &new {
            let name = file_name(module);
            let is_gl = name.ends_with(".dll") && GL_LIBRARIES.iter().any(|start| name.starts_with(start));
            let reals = is_gl.then(|| patch_exports(module)).flatten().unwrap_or_default();
            has_gl |= !reals.is_empty();
            libraries::note_loaded(module.clone(), reals);
            if name == "kernelbase.dll" {
                patch_imports(module, |import| {
                    Hook::named(kernel::HOOKS, import.name?)?.standing_in_for(import.address)
                });
            }
        }
        // The loader may tell of a GL library after it has told of a module that links it.
        for module in if has_gl { libraries::loaded() } else { new } {
            patch_imports(&module, |import| {
                let name = libraries::real_at(import.address, import.name)?;
                stand_in(&name, import.address, wgl::HOOKS)
            });
        }
    }
}

unsafe fn patch_exports(module: &Module) -> Option<Reals> {
    // SAFETY: the caller's promise.
    let exports = unsafe { Image::at(&module.addresses) }?.exported_functions()?;
    let mut reals = Reals::new();
    let (mut slots, mut stand_ins) = (Vec::new(), Vec::new());
    for Entry { name, slot, address } in exports {
        let Some(name) = name else { continue };
        reals.insert(name.to_vec(), address);
        if let Some(stand_in) = is_graphics(name, wgl::HOOKS).then(|| stand_in(name, address, wgl::HOOKS)).flatten() {
            slots.push(slot);
            stand_ins.push(stand_in);
        }
    }
    // SAFETY: each jump leads to a function with the signature of the one that it replaces.
    let replace = |(slot, jump): (usize, usize)| unsafe { pe::write(slot, (jump - module.addresses.start) as u32) };
    let is_whole = slots.is_empty()
        || pe::jumps_above(&module.addresses, &stand_ins)
            .is_some_and(|jumps| slots.into_iter().zip(jumps).all(replace));
    if !is_whole {
        crate::platform::start();
        glwhy_layer::lose(&format!(
            "the calls into {}, whose exports Windows did not let glwhy change",
            file_name(module)
        ));
    }
    Some(reals)
}

unsafe fn patch_imports(module: &Module, replacement: impl Fn(&Entry) -> Option<usize>) {
    // SAFETY: the caller's promise, and a replacement has the signature of what it replaces.
    unsafe {
        for import in Image::at(&module.addresses).and_then(|image| image.imports()).unwrap_or_default() {
            if let Some(address) = replacement(&import).filter(|&address| address != import.address) {
                pe::write(import.slot, address);
            }
        }
    }
}
