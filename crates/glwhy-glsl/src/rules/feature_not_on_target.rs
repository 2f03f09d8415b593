use super::prelude::*;
use crate::log::parse_log;
use crate::place::Placer;
use crate::portability::restrictions::RESTRICTIONS;
use crate::portability::uses::{Lack, lacks};
use glwhy_report::Severity;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader uses a built-in, an extension or a form of code that the target's compiler refuses.
    ///
    /// The shader is read as the target would read it: `#ifdef` finds only the target's extensions. Where that changes
    /// the text, this driver also compiles the changed text, which shows a fallback that was never tried.
    ///
    /// ## Fix
    /// Use what the finding names in its place. Test for an extension with `#ifdef`, and give the `#else` a way round.
    ///
    /// ## Example
    /// ```diff core33 macos
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n" "uniform sampler2D picture; out vec4 colour;\n"
    /// -    "void main() { colour = texture2D(picture, vec2(0.5)); }\n");
    /// +    "void main() { colour = texture(picture, vec2(0.5)); }\n");
    /// ```
    ///
    /// > `texture2D` is not in the GLSL 3.30 of macOS's 4.1 core context
    ///
    /// ```diff es20 webgl1
    ///  shader(GL_VERTEX_SHADER, "uniform int count;\n" "void main() { gl_Position = vec4(0.0);\n"
    /// -    "for (int i = 0; i < count; i++) gl_Position.x += 0.1; }\n");
    /// +    "for (int i = 0; i < 8; i++) { if (i >= count) break; gl_Position.x += 0.1; } }\n");
    /// ```
    ///
    /// > this loop's condition does not compare its counter with a constant, but WebGL 1 promises only `for` loops
    "shader-feature-not-on-target": Error
};

pub(crate) fn check(ported: &Ported) -> Vec<Explanation> {
    // The rule about the version says all.
    if !ported.has_version() {
        return Vec::new();
    }
    let mut found = Vec::new();
    if let Some(accepted) = ported.accepted() {
        let mut lacks = lacks(ported);
        lacks.sort_by(|a, b| a.why.cmp(&b.why));
        found.extend(lacks.chunk_by(|a, b| a.why == b.why).map(|alike| lacking(ported, &accepted, alike)));
    }
    if found.is_empty() {
        found.extend(refused(ported));
    }
    found.extend(ported.accepted().into_iter().flat_map(|accepted| forbidden(ported, &accepted)));
    first_few(found.into_iter(), |_| true)
}

fn lacking(ported: &Ported, accepted: &Accepted, alike: &[Lack]) -> Explanation {
    let (Lack { what, why, help, .. }, target, version) = (&alike[0], ported.target, ported.version);
    let line = |(at, it): (usize, &Lack)| {
        accepted
            .quote(it.tokens.clone(), if at == 0 { String::new() } else { format!("nor is {}: {}", it.what, it.help) })
    };
    Explanation::new(format!("{what} is not in the {version} of {target}: it {why}"))
        .lines(alike.iter().enumerate().map(line))
        .help(help)
}

/// What this driver says of the shader once the names that the target lacks are unknown to it too.
fn refused(ported: &Ported) -> Option<Explanation> {
    let (log, names) = (parse_log(ported.refusal.as_ref()?), ported.lacking_names());
    let entry = log.entries.iter().find(|it| it.severity == Severity::Error);
    let scan = ported.source.scan();
    let place = entry.and_then(|entry| Placer::new(&scan, ported.version.es).place(entry));
    let on_that_line = names.iter().find(|it| place.as_ref().is_some_and(|place| place.line == it.line));
    let mut blamed: Vec<_> = on_that_line.map_or_else(|| names.iter().collect(), |it| vec![it]);
    blamed.dedup_by_key(|it| it.text);
    let (target, lacked) = (ported.target, listed(blamed.iter().map(|it| it.text)));
    let failing = place.filter(|_| on_that_line.is_none()).zip(entry);
    let failing = failing.map(|(place, entry)| ported.source.quote(ported.label, place.span, entry.headline()));
    Some(
        Explanation::new(format!("{target} lacks {lacked}, and the shader does not compile without that"))
            .lines(failing)
            .lines(blamed.iter().map(|it| ported.source.quote(ported.label, it.span(), "the target lacks this")))
            .help(format!(
                "put what needs it under `#ifdef {}`, and give the `#else` a way round",
                blamed.first()?.text
            )),
    )
}

fn forbidden(ported: &Ported, accepted: &Accepted) -> Vec<Explanation> {
    let target = ported.target;
    let applying = RESTRICTIONS.iter().filter(|it| target.has(it.0));
    let explained = applying.filter_map(|&(_, search, allowed, help)| {
        let places = search(accepted.shader);
        let (first, verb) = (&places.first()?.1, target.verb());
        let line =
            |(tokens, flaw): &(_, String)| accepted.quote(Clone::clone(tokens), if flaw == first { "" } else { flaw });
        Some(
            Explanation::new(format!("{first}, but {target} {verb} {allowed}"))
                .lines(places.iter().map(line))
                .help(help),
        )
    });
    explained.collect()
}
