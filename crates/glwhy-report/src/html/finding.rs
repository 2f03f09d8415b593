//! One finding on the page.

use crate::text::quotes::{self, Quote};
use crate::text::{call_line, counted, follow_on_line, inputs, other_lines, printable, printable_lines};
use crate::{Finding, Frame, Picture, RuleInfo, Stage, Verdict};
use maud::{Markup, html};

pub fn card(number: usize, finding: &Finding, rule: Option<&RuleInfo>) -> Markup {
    let id = format!("finding-{number}");
    html! {
        article.(finding.severity) #(id) data-severity=(finding.severity) data-rule=(finding.rule) {
            p.tags {
                span.severity { (finding.severity) }
                a href={ "#" (id) } { (printable(&finding.rule)) }
                @if let Some(place) = finding.place() { span { (printable(&place)) } }
                @if finding.count > 1 { span { (counted(finding.count, "time")) } }
                @if finding.known { span { "in the baseline" } }
            }
            h2 { (prose(&finding.message)) }
            @for quoted in quotes::of(finding) { (quote(&quoted)) }
            (facts(finding))
            @if !finding.stages.is_empty() {
                ol.stages aria-label="Pipeline stages" { @for one in &finding.stages { (stage(one)) } }
            }
            @if !finding.inputs.is_empty() {
                details open { summary { "Inputs" } pre.answer { (inputs(finding, true)) } }
            }
            (pictures(&finding.pictures))
            @if let Some(help) = &finding.help { p.help { strong { "Fix " } (prose(help)) } }
            @if !finding.stack.is_empty() {
                details {
                    summary { "Call stack" }
                    (stack(&finding.stack))
                }
            }
            @for related in finding.related.iter().filter(|related| related.caller.is_some()) {
                details {
                    summary { "Call stack of “" (prose(&related.message)) "”" }
                    (stack(&related.stack))
                }
            }
            @if let Some(rule) = rule {
                details {
                    summary { "About this rule" }
                    p { (prose(&rule.summary())) " For more, run " code { "glwhy explain " (rule.name) } "." }
                }
            }
        }
    }
}

pub fn pictures<'a>(pictures: impl IntoIterator<Item = &'a Picture>) -> Markup {
    let mut pictures = pictures.into_iter().peekable();
    html! {
        @if pictures.peek().is_some() {
            div.pictures {
                @for picture in pictures {
                    figure { (image(picture)) figcaption { (printable(&picture.caption)) } }
                }
            }
        }
    }
}

pub fn image(picture: &Picture) -> Markup {
    html! { img src={ "data:image/png;base64," (picture.png) } alt=(printable(&picture.caption)); }
}

fn stack(frames: &[Frame]) -> Markup {
    html! { ol.stack { @for frame in frames { li.own[frame.user] { (printable(&frame.to_string())) } } } }
}

fn quote(quote: &Quote) -> Markup {
    let (text, span) = (&quote.text, &quote.span);
    html! {
        div.quote.guilty[quote.is_guilty] {
            p { span { (quote.file) ":" (quote.line) } b { (prose(&quote.label)) } }
            pre { (text[..span.start].trim_start()) mark { (text[span.clone()]) } (text[span.end..]) }
        }
    }
}

fn facts(finding: &Finding) -> Markup {
    let (call, others, notes) = (call_line(finding), other_lines(finding), quotes::notes(finding));
    html! {
        dl {
            @if !call.is_empty() { dt { "Call" } dd { samp { (call) } } }
            @if !others.is_empty() { dt { "Also at" } dd { samp { (others) } } }
            @if let Some(error) = quotes::unshown_error(finding) { dt { "Error" } dd { samp { (printable(error)) } } }
            @if !notes.is_empty() { dt { "Seen" } @for note in &notes { dd { (prose(note)) } } }
            @if let Some(message) = &finding.driver_message { dt { "Driver" } dd { samp { (printable_lines(message)) } } }
            @if !finding.follow_ons.is_empty() {
                dt { "Leads to" }
                @for follow_on in &finding.follow_ons { dd { (prose(&follow_on_line(follow_on))) } }
            }
        }
    }
}

fn stage(stage: &Stage) -> Markup {
    let (class, sign) = match stage.verdict {
        Verdict::Passed => ("passed", "✓ passed"),
        Verdict::Blocked => ("blocked", "✕ blocked"),
        Verdict::Unknown => ("unknown", "– unknown"),
    };
    html! { li.(class) { b { (printable(&stage.name)) } em { (sign) } span { (prose(&stage.detail)) } } }
}

/// Text in which backticks mark code.
fn prose(text: &str) -> Markup {
    let text = printable_lines(text);
    if text.matches('`').count() % 2 == 1 {
        return html! { (text) };
    }
    html! { @for (index, part) in text.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}
