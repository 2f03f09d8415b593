//! The enumerants that one parameter takes.

use super::overrides::{self, Edit};
use crate::rules::prelude::*;
use glwhy_gl::registry::{Enum, EnumName, enums_with_value};
use glwhy_gl::{Api, Profile};

/// The most choices that a message lists.
const MAX_LISTED: usize = 20;

/// How well a set of choices is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// A value is accepted if it is listed and the context has it, and not otherwise.
    Exact,
    /// No other value is accepted, but neither are all of these.
    Wide,
    /// Other values are accepted too.
    Partial,
}

#[derive(Clone, Debug)]
pub struct Choices {
    pub group: Option<Group>,
    pub trust: Trust,
    values: Vec<u32>,
    /// Those that only fixed-function contexts take here, though the others have them for other uses.
    legacy: &'static [u32],
}

impl Choices {
    /// `None` for a parameter that takes no enum.
    pub fn of(call: &Call, position: usize) -> Option<Self> {
        let param = &call.params()[position];
        let group = param.group.or(call.function.params[position].group);
        if matches!(param.arg, Arg::Param | Arg::Params) && !call.name().starts_with("glGet") {
            let values = overrides::setting_values(call.uint(Arg::Pname)?)?.to_vec();
            return Some(Self { group: None, trust: Trust::Exact, values, legacy: &[] });
        }
        let takes_enums = match param.kind {
            Kind::Enum => true,
            Kind::I32 => group == Some(Group::InternalFormat),
            Kind::Pointer => matches!(param.arg, Arg::Bufs | Arg::Attachments | Arg::Props),
            _ => false,
        };
        if !takes_enums {
            return None;
        }
        let mut values: Vec<u32> = group.into_iter().flat_map(Group::members).map(|item| item.value).collect();
        let mut trust = group.filter(|_| call.family() != Family::Other).map_or(Trust::Partial, overrides::trust);
        match overrides::edit(call, param.arg, group) {
            Some(Edit::Only(only)) => (values, trust) = (only.to_vec(), Trust::Exact),
            Some(Edit::Also(more)) => values.extend(more),
            Some(Edit::Except(fewer)) => values.retain(|value| !fewer.contains(value)),
            Some(Edit::Trusted(less)) => trust = less,
            None => {}
        }
        values.dedup();
        Some(Self { group, trust, values, legacy: overrides::legacy_only(call.family(), param.arg) })
    }

    pub fn contains(&self, value: u32) -> bool {
        self.values.contains(&value)
    }

    pub fn is_legacy_only(&self, value: u32) -> bool {
        self.legacy.contains(&value)
    }

    /// The names under which a value can be meant here, the best known first.
    pub fn names(&self, value: u32) -> Vec<&'static Enum> {
        let Some(best) = EnumName::new(value, self.group).known() else { return Vec::new() };
        // Small values are shared by unrelated enumerants. A larger one has only aliases.
        let is_alias = |item: &&Enum| item.name.starts_with(best) || value > GL_ALWAYS && !item.name.contains("_BIT");
        let mut names: Vec<_> = enums_with_value(value).iter().filter(is_alias).collect();
        names.sort_by_key(|item| item.name != best);
        names
    }

    pub fn is_offered(&self, profile: &Profile, value: u32) -> bool {
        let names = self.names(value);
        let is_fixed_function = profile.api == Api::Compatibility || profile.is_es() && !profile.es(2, 0);
        // Core contexts list old extensions whose enumerants they no longer take.
        let was_removed = names.iter().any(|item| item.availability().gl != 0)
            && names.iter().all(|item| item.availability().core == 0);
        if self.is_legacy_only(value) && !is_fixed_function || was_removed && profile.is_core() {
            return false;
        }
        names.is_empty() || names.iter().any(|item| profile.offers(item.availability()))
    }

    /// What this context takes, leaving out what only extensions add to a set that the core has.
    fn offered(&self, profile: &Profile) -> Vec<u32> {
        let in_a_version = |&value: &u32| {
            let names = self.names(value);
            names.is_empty() || names.iter().any(|item| item.availability().gl != 0 || item.availability().es != 0)
        };
        let offered = self.values.iter().copied().filter(|&value| self.is_offered(profile, value));
        let (standard, extended): (Vec<u32>, Vec<u32>) = offered.partition(in_a_version);
        if standard.is_empty() { extended } else { standard }
    }

    fn spell(&self, value: u32) -> String {
        match EnumName::new(value, self.group) {
            name if value == 0 && name.known().is_none() => "GL_NONE".to_owned(),
            name => name.to_string(),
        }
    }

    /// "A, B or C", where the set is exact and short, and the driver has not just refused one of its members.
    pub fn listing(&self, profile: &Profile, refused: u32) -> Option<String> {
        let offered = self.offered(profile);
        let is_fit = self.trust == Trust::Exact && (1..=MAX_LISTED).contains(&offered.len());
        (is_fit && !offered.contains(&refused)).then(|| listed(offered.iter().map(|&value| self.spell(value)), "or"))
    }

    /// The one choice whose name is nearly that of `wrong`, as `GL_LINES` is to `GL_LINE`.
    pub fn near(&self, profile: &Profile, wrong: u32) -> Option<String> {
        let wrong_name = EnumName::new(wrong, self.group).known()?.trim_start_matches("GL_");
        let offered = self.offered(profile);
        let is_near = |name: &String| {
            let name = name.trim_start_matches("GL_");
            let (short, long) = if name.len() < wrong_name.len() { (name, wrong_name) } else { (wrong_name, name) };
            let rest = long.strip_prefix(short).or_else(|| long.strip_suffix(short));
            rest.is_some_and(|rest| rest == "S" || rest.matches('_').count() == 1 && rest.trim_matches('_') != rest)
        };
        let mut near: Vec<String> = offered.iter().map(|&value| self.spell(value)).filter(is_near).collect();
        near.sort_by_key(String::len);
        // Among several, a plural stands out, and so does the test that a buffer is for.
        let stands_out =
            |it: &String| it.ends_with("_TEST") || it.trim_start_matches("GL_").len() == wrong_name.len() + 1;
        let is_clear = near.len() == 1 || near.first().is_some_and(stands_out);
        near.into_iter().next().filter(|_| is_clear)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_gl::Version;

    fn profile(api: Api, major: u8, minor: u8, extensions: &[&str]) -> Profile {
        Profile {
            api,
            version: Version(major, minor),
            flags: 0,
            version_text: String::new(),
            glsl_version_text: String::new(),
            vendor: String::new(),
            renderer: String::new(),
            extensions: extensions.iter().map(|&name| name.to_owned()).collect(),
        }
    }

    fn choices(func: Func, position: usize) -> Choices {
        Choices::of(&Call { function: func.info(), words: &[0; 16], result: 0 }, position).expect("an enum parameter")
    }

    #[test]
    fn the_listing_follows_the_context() {
        let types = choices(Func::DrawElements, 2);
        let all = "GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT or GL_UNSIGNED_INT";
        assert_eq!(types.listing(&profile(Api::Core, 3, 3, &[]), GL_INT).as_deref(), Some(all));
        let faces = choices(Func::PolygonMode, 0);
        assert_eq!(faces.listing(&profile(Api::Core, 3, 3, &[]), GL_FRONT).as_deref(), Some("GL_FRONT_AND_BACK"));
    }

    #[test]
    fn a_core_context_lacks_what_was_removed_whatever_it_advertises() {
        let core = profile(Api::Core, 4, 5, &["GL_ARB_point_sprite"]);
        assert!(!choices(Func::Enable, 0).is_offered(&core, GL_POINT_SPRITE));
        assert!(!choices(Func::DrawArrays, 0).is_offered(&core, GL_QUADS));
        assert!(choices(Func::DrawArrays, 0).is_offered(&profile(Api::Compatibility, 2, 1, &[]), GL_QUADS));
        assert!(choices(Func::Enable, 0).is_offered(&core, GL_CLIP_DISTANCE0));
    }

    #[test]
    fn a_near_name_is_suggested_only_where_there_is_one() {
        let core = profile(Api::Core, 3, 3, &[]);
        assert_eq!(choices(Func::DrawArrays, 0).near(&core, GL_LINE).as_deref(), Some("GL_LINES"));
        assert_eq!(choices(Func::DrawElements, 2).near(&core, GL_INT).as_deref(), Some("GL_UNSIGNED_INT"));
        assert_eq!(choices(Func::CullFace, 0).near(&core, GL_CW), None);
    }
}
