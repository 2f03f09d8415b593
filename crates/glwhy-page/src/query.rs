//! What the page asks about a frame. The text of a query is both its address and its key in a saved file.

use glwhy_protocol::inspection::Order;
use glwhy_report::ImageId;
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    /// Its place among the frames that the page has had, counted from 1.
    pub frame: usize,
    pub subject: Subject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Overview,
    /// With this frame as the good one.
    Compare(usize),
    /// One of the frame's answers to `--why-pixel`.
    Asked(usize),
    /// What only the program can answer, while it holds the frame.
    Order(Order),
}

/// `t3` for a target, and `x3.0.5` for a level and a layer of a texture.
pub fn image_text(image: ImageId) -> String {
    match image {
        ImageId::Target(index) => format!("t{index}"),
        ImageId::Texture { index, step, layer } => format!("x{index}.{step}.{layer}"),
    }
}

fn image(text: &str) -> Option<ImageId> {
    let (kind, rest) = text.split_at_checked(1)?;
    match (kind, &rest.split('.').collect::<Vec<_>>()[..]) {
        ("t", [index]) => index.parse().ok().map(ImageId::Target),
        ("x", [index, step, layer]) => {
            Some(ImageId::Texture { index: index.parse().ok()?, step: step.parse().ok()?, layer: layer.parse().ok()? })
        }
        _ => None,
    }
}

fn subject(words: &[&str]) -> Option<Subject> {
    let moment = |text: &str| if text == "end" { Some(None) } else { text.parse().ok().map(Some) };
    Some(match words {
        ["overview"] => Subject::Overview,
        ["compare", good] => Subject::Compare(good.parse().ok()?),
        ["asked", index] => Subject::Asked(index.parse().ok()?),
        ["event", number] => Subject::Order(Order::Event(number.parse().ok()?)),
        ["texels", which, before] => Subject::Order(Order::Texels { image: image(which)?, before: moment(before)? }),
        ["pixel", which, before, x, y] => {
            let ImageId::Target(target) = image(which)? else { return None };
            Subject::Order(Order::Pixel { target, before: moment(before)?, x: x.parse().ok()?, y: y.parse().ok()? })
        }
        _ => return None,
    })
}

impl FromStr for Query {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let words: Vec<_> = text.split('/').collect();
        let parts = words[0].parse().ok().zip(subject(&words[1..]));
        parts.map(|(frame, subject)| Self { frame, subject }).ok_or("that is no question about a frame")
    }
}

impl fmt::Display for Query {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let at = |image, before: Option<usize>| {
            format!("{}/{}", image_text(image), before.map_or_else(|| "end".to_owned(), |it| it.to_string()))
        };
        let subject = match self.subject {
            Subject::Overview => "overview".to_owned(),
            Subject::Compare(good) => format!("compare/{good}"),
            Subject::Asked(index) => format!("asked/{index}"),
            Subject::Order(Order::Event(number)) => format!("event/{number}"),
            Subject::Order(Order::Texels { image, before }) => format!("texels/{}", at(image, before)),
            Subject::Order(Order::Pixel { target, before, x, y }) => {
                format!("pixel/{}/{x}/{y}", at(ImageId::Target(target), before))
            }
        };
        write!(formatter, "{}/{subject}", self.frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_reads_back_as_it_is_written_and_nothing_else_is_one() {
        for text in ["1/overview", "2/compare/1", "1/asked/0", "1/event/7", "3/texels/x2.1.5/end", "3/pixel/t4/12/8/9"]
        {
            assert_eq!(text.parse::<Query>().unwrap().to_string(), text);
        }
        for text in ["", "1", "overview", "1/overview/", "1/texels/é/end", "1/pixel/x1.0.0/end/1/1", "1/../../etc"] {
            assert!(text.parse::<Query>().is_err(), "{text}");
        }
    }
}
