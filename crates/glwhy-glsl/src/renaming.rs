//! Makes room in a shader's text for another `main`.

use crate::Source;

impl Source {
    /// The text, with `main` defined under another name. `None` if it is not understood, or a macro writes more than
    /// that name.
    pub fn text_with_main_named(&self, name: &str) -> Option<String> {
        let shader = self.shader()?;
        let token = shader[shader.main()?].name_token;
        let place = shader.place(token..token + 1);
        let sharing = shader.tokens.iter().filter(|it| place.contains(&(it.place.start as usize)));
        let text = self.text();
        (sharing.count() == 1).then(|| [&text[..place.start], name, &text[place.end..]].concat())
    }
}

#[cfg(test)]
mod tests {
    use crate::{ShaderStage, Source};

    #[test]
    fn only_the_definition_is_renamed() {
        let renamed = |text| Source::from_text(ShaderStage::Vertex, text).text_with_main_named("old");
        assert_eq!(renamed("/* main */ void main() {}").unwrap(), "/* main */ void old() {}");
        assert_eq!(renamed("#define ENTRY main\nvoid ENTRY() {}").unwrap(), "#define ENTRY main\nvoid old() {}");
        assert_eq!(renamed("#define ENTRY void main()\nENTRY {}"), None);
    }
}
