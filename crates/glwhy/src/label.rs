//! Names that people give to objects.

use crate::capabilities::has_khr_labels;
use crate::error::terminated;
use crate::{Context, Feature, Object, Result};
use glwhy_gl::info_log::read_whole;

impl Context {
    /// Labels an object, for glwhy's findings, the driver's messages and frame debuggers. An empty text removes the
    /// label.
    ///
    /// ```
    /// # use glow::HasContext;
    /// # let (_window, gl, toolkit) = glwhy_testkit::doc_context!();
    /// let buffer = unsafe { gl.create_buffer() }.unwrap();
    /// let object = glwhy::Object::Buffer(buffer.0.get());
    /// assert!(toolkit.set_label(object, "terrain").is_err(), "it is no object until it is bound");
    ///
    /// unsafe { gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer)) };
    /// toolkit.set_label(object, "terrain")?;
    /// assert_eq!(toolkit.label(object)?, "terrain");
    /// # Ok::<(), glwhy::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`label`](Self::label), [`Error::TooLong`](crate::Error::TooLong), and
    /// [`Error::InvalidArgument`](crate::Error::InvalidArgument) for a text with a NUL.
    pub fn set_label(&self, object: Object, text: &str) -> Result<()> {
        let gl = self.with(Feature::Labels)?;
        let text = terminated(text, self.capabilities().limits.label_length)?;
        let (kind, name) = object.parts();
        // SAFETY: the context is current. Each length is its extension's way to say that a NUL ends the text.
        unsafe {
            object.require(gl)?;
            if has_khr_labels(gl) {
                gl.ObjectLabel(kind.identifier, name, -1, text.as_ptr());
            } else {
                gl.LabelObjectEXT(kind.ext_identifier, name, 0, text.as_ptr());
            }
        }
        Ok(())
    }

    /// An object's label, which is empty if it has none.
    ///
    /// # Errors
    /// [`Error::Unsupported`](crate::Error::Unsupported) without [`Feature::Labels`],
    /// [`Error::NoSuchObject`](crate::Error::NoSuchObject) or [`Error::WrongKind`](crate::Error::WrongKind).
    pub fn label(&self, object: Object) -> Result<String> {
        let gl = self.with(Feature::Labels)?;
        let (kind, name) = object.parts();
        // SAFETY: the context is current, and the buffer has the size that is passed.
        let bytes = unsafe {
            object.require(gl)?;
            read_whole(0, |size, buffer| match has_khr_labels(gl) {
                true => gl.GetObjectLabel(kind.identifier, name, size, &mut 0, buffer.cast()),
                false => gl.GetObjectLabelEXT(kind.ext_identifier, name, size, &mut 0, buffer.cast()),
            })
        };
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
