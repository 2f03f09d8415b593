//! Loading a context, and what it offers.

use crate::status::{Outcome, contain, glwhy_status, is_null, make};
use crate::strings::Strings;
use crate::text;
use glwhy::{Context, Feature, Profile};
use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

/// A GL function of any signature.
pub type glwhy_proc = Option<unsafe extern "C" fn()>;

/// Finds a GL function by its name, as glfwGetProcAddress and glad's GLADloadfunc do.
pub type glwhy_loader = Option<unsafe extern "C" fn(name: *const c_char) -> glwhy_proc>;

/// The toolkit for one GL context.
pub struct glwhy_context {
    toolkit: Context,
    capabilities: glwhy_capabilities,
    _strings: Strings,
}

/// The kind of GL that a context has.
#[repr(C)]
pub enum glwhy_profile {
    /// Desktop OpenGL with the fixed-function pipeline.
    GLWHY_PROFILE_COMPATIBILITY = 0,
    /// Desktop OpenGL without it: a core profile, or a forward-compatible context.
    GLWHY_PROFILE_CORE = 1,
    /// OpenGL ES.
    GLWHY_PROFILE_ES = 2,
}

/// A context as it was granted. A feature counts only if it is advertised and the loader gave its functions. A limit is
/// 0 where the context states none.
#[repr(C)]
pub struct glwhy_capabilities {
    /// The version's first number.
    pub major_version: u32,
    /// The version's second number.
    pub minor_version: u32,
    /// Core, compatibility or ES.
    pub profile: glwhy_profile,
    /// GL_VERSION.
    pub version_text: *const c_char,
    /// GL_VENDOR.
    pub vendor: *const c_char,
    /// GL_RENDERER.
    pub renderer: *const c_char,
    /// All of this on one line, for a log or a bug report.
    pub summary: *const c_char,
    /// The most bytes in a message, a marker or a group's name, without the NUL.
    pub max_message_length: usize,
    /// The most messages that wait in the driver's log.
    pub max_logged_messages: usize,
    /// The most groups that can be open at once.
    pub max_open_groups: usize,
    /// The most bytes in a label, without the NUL.
    pub max_label_length: usize,
    /// A debug context. Before OpenGL 3.0 and OpenGL ES 3.2 that cannot be asked, and this is false.
    pub is_debug: bool,
    /// A no-error context, whose error queue stays empty whatever the program does wrong.
    pub is_no_error: bool,
    /// Debug messages, through either of the next two.
    pub has_debug_output: bool,
    /// KHR_debug, which is part of OpenGL 4.3 and OpenGL ES 3.2.
    pub has_khr_debug: bool,
    /// ARB_debug_output. By itself it has no labels, groups, markers or notifications.
    pub has_arb_debug_output: bool,
    /// Object labels, through KHR_debug or EXT_debug_label.
    pub has_labels: bool,
    /// Debug groups and markers, through KHR_debug or EXT_debug_marker.
    pub has_groups: bool,
    /// Shader and program objects.
    pub has_shaders: bool,
    /// Program pipeline objects.
    pub has_pipelines: bool,
    /// glGetGraphicsResetStatus, under any suffix.
    pub has_robustness: bool,
    /// The context was created with GL_LOSE_CONTEXT_ON_RESET, so it tells of resets.
    pub has_reset_notification: bool,
}

pub fn toolkit(context: Option<&glwhy_context>) -> Outcome<&Context> {
    context.map(|context| &context.toolkit).ok_or_else(|| is_null("context"))
}

/// # Safety
/// `loader` must take any name.
pub unsafe fn look_up(loader: glwhy_loader, name: &CStr) -> *const c_void {
    // SAFETY: the caller's promise.
    loader.and_then(|loader| unsafe { loader(name.as_ptr()) }).map_or(std::ptr::null(), |found| found as *const c_void)
}

fn describe(toolkit: &Context, strings: &mut Strings) -> glwhy_capabilities {
    let it = toolkit.capabilities();
    glwhy_capabilities {
        major_version: it.version.0.into(),
        minor_version: it.version.1.into(),
        profile: match it.profile {
            Profile::Es => glwhy_profile::GLWHY_PROFILE_ES,
            Profile::Core => glwhy_profile::GLWHY_PROFILE_CORE,
            _ => glwhy_profile::GLWHY_PROFILE_COMPATIBILITY,
        },
        version_text: strings.keep(&*it.version_text),
        vendor: strings.keep(&*it.vendor),
        renderer: strings.keep(&*it.renderer),
        summary: strings.keep(&*it.to_string()),
        max_message_length: it.limits.message_length.unwrap_or(0),
        max_logged_messages: it.limits.logged_messages.unwrap_or(0),
        max_open_groups: it.limits.open_groups.unwrap_or(0),
        max_label_length: it.limits.label_length.unwrap_or(0),
        is_debug: it.is_debug,
        is_no_error: it.is_no_error,
        has_debug_output: it.has(Feature::DebugOutput),
        has_khr_debug: it.has(Feature::KhrDebug),
        has_arb_debug_output: it.has(Feature::ArbDebugOutput),
        has_labels: it.has(Feature::Labels),
        has_groups: it.has(Feature::Groups),
        has_shaders: it.has(Feature::Shaders),
        has_pipelines: it.has(Feature::Pipelines),
        has_robustness: it.has(Feature::Robustness),
        has_reset_notification: it.has(Feature::ResetNotification),
    }
}

/// Loads the toolkit for the context that is current. Where the program uses glwhy_wrap_loader, pass the wrapped loader.
///
/// glwhy asks EGL, GLX, WGL, CGL or OSMesa which context is current. With any other window system it can only tell
/// whether one is, so no other context may be current while this one's toolkit is used or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_context_load(
    loader: glwhy_loader,
    context: Option<&mut MaybeUninit<Option<Box<glwhy_context>>>>,
) -> glwhy_status {
    make(context, "context", || {
        loader.ok_or_else(|| is_null("loader"))?;
        // SAFETY: the header's rules.
        let toolkit = unsafe { Context::load_cstr(|name| look_up(loader, name)) }?;
        let mut strings = Strings::default();
        Ok(glwhy_context { capabilities: describe(&toolkit, &mut strings), toolkit, _strings: strings })
    })
}

/// Frees a toolkit, at any time. The listeners, queues, regions and groups that were made from it stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_context_free(context: Option<Box<glwhy_context>>) {
    contain(|| drop(context));
}

/// What the context offers. It needs no current context, and is valid until `context` is freed.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_get_capabilities(context: Option<&glwhy_context>) -> Option<&glwhy_capabilities> {
    context.map(|context| &context.capabilities)
}

/// Whether the context advertises an extension. Give the full name, such as "GL_KHR_debug".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_has_extension(context: Option<&glwhy_context>, name: *const c_char) -> bool {
    // SAFETY: the header's rules.
    let name = unsafe { text::read(name, "name") }.ok();
    context.zip(name).is_some_and(|(context, name)| context.toolkit.capabilities().has_extension(name))
}
