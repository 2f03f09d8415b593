//! Turns a manual page's `diff` block into two C programs.

use crate::support::Program;

pub struct Example {
    /// Such as `core33`, or `none` for an example that makes its own.
    context: String,
    /// What to give `--target`.
    pub target: Option<String>,
    lines: Vec<String>,
    /// From the quote after the block.
    pub says: String,
}

impl Example {
    pub fn all_in(page: &str) -> Vec<Self> {
        let mut examples = Vec::new();
        let mut lines = page.lines().peekable();
        while let Some(line) = lines.next() {
            let Some(context) = line.strip_prefix("```diff ") else { continue };
            let code = lines.by_ref().take_while(|line| *line != "```").map(str::to_owned).collect();
            while lines.next_if(|line| line.is_empty()).is_some() {}
            let quote = std::iter::from_fn(|| lines.next_if(|line| line.starts_with("> "))).map(|line| &line[2..]);
            let (context, target) = context.split_once(' ').map_or((context, None), |it| (it.0, Some(it.1.to_owned())));
            let says = quote.collect::<Vec<_>>().join(" ");
            examples.push(Self { context: context.to_owned(), target, lines: code, says });
        }
        examples
    }

    /// The form that has the lines marked `sign`, in a context of exactly the version named unless it has a target.
    pub fn build(&self, sign: char) -> Program {
        let code = |lines: &[String]| -> String {
            lines.iter().filter_map(|line| line.strip_prefix([sign, ' '])).flat_map(|line| [line, "\n"]).collect()
        };
        let (before, inside) = self.lines.split_at(self.lines.iter().rposition(String::is_empty).unwrap_or(0));
        let (api, digits) = self.context.split_at(self.context.find(char::is_numeric).unwrap_or(0));
        let start = if api.is_empty() { String::new() } else { format!("start({}_{digits});", api.to_uppercase()) };
        let source = format!(
            "#include \"example.h\"\n{}int main(void) {{\n{start}\n{{\n{}}}\nreturn finish();\n}}\n",
            code(before),
            code(inside)
        );
        let program =
            Program::from_source("example.c", &source, &["-Werror=implicit-function-declaration", "-lEGL", "-lGL"]);
        // A shader from the cache has an empty log.
        let program = program.env("MESA_SHADER_CACHE_DISABLE", "true");
        if api.is_empty() || self.target.is_some() {
            return program;
        }
        let version = format!("{}.{}", &digits[..1], &digits[1..]);
        match api {
            "es" => program.env("MESA_GLES_VERSION_OVERRIDE", &version),
            "compat" if digits > "30" => program.env("MESA_GL_VERSION_OVERRIDE", &format!("{version}COMPAT")),
            _ => program.env("MESA_GL_VERSION_OVERRIDE", &version),
        }
    }
}
