//! All that is installed, laid out as under a prefix such as `/usr`.

use super::{MAJOR, Platform, VERSION, files, licences};
use crate::shell;
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub const DOCS: &str = "share/doc/glwhy";
pub const OWN_LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
pub const OTHER_LICENCES: &str = "third-party";

/// It is removed when dropped.
pub struct Tree {
    pub platform: Platform,
    /// The name of its top folder, and of the archive.
    pub name: String,
    pub parent: TempDir,
}

impl Tree {
    pub fn build(platform: Platform) -> Result<Self> {
        platform.build()?;
        let name = format!("glwhy-{VERSION}-{}", platform.target());
        let tree = Self { platform, name, parent: tempfile::tempdir_in(shell::target())? };
        tree.add_binaries()?;
        tree.add_docs()?;
        tree.add_package_files()?;
        if platform == Platform::Linux {
            tree.add_links()?;
            shell::run(shell::command(tree.command()).arg("generate").arg(tree.path("share")))?;
        }
        Ok(tree)
    }

    pub fn path(&self, inside: &str) -> PathBuf {
        self.parent.path().join(&self.name).join(inside)
    }

    pub fn command(&self) -> PathBuf {
        self.path("bin").join(self.platform.command_name())
    }

    /// The Linux command, and a copy of the layer that it carries as data, where no tool would see what it links to.
    pub fn command_and_layer(&self) -> [PathBuf; 2] {
        let layer = format!("preload/{}/release/libglwhy_preload.so", self.platform.target());
        [self.command(), self.platform.release_folder().join(layer)]
    }

    fn add_binaries(&self) -> Result<()> {
        let built = self.platform.release_folder();
        files::copy(&built.join(self.platform.command_name()), &self.command())?;
        self.platform.libraries().iter().try_for_each(|(name, place)| files::copy(&built.join(name), &self.path(place)))
    }

    fn add_links(&self) -> Result<()> {
        for link in ["lib/libglwhy.so".into(), format!("lib/libglwhy.so.{MAJOR}")] {
            shell::run(shell::command("ln").arg("-s").arg(format!("libglwhy.so.{VERSION}")).arg(self.path(&link)))?;
        }
        Ok(())
    }

    fn add_docs(&self) -> Result<()> {
        let example = match self.platform {
            Platform::Linux => "examples/triangle.c",
            Platform::Windows => "examples/triangle-wgl.c",
        };
        for source in ["README.md", "docs", "examples/cpp-glfw", example].into_iter().chain(OWN_LICENCES) {
            files::copy(Path::new(source), &self.path(DOCS).join(source))?;
        }
        licences::collect(self.platform, &self.path(DOCS).join(OTHER_LICENCES))
    }

    /// The header, and the files through which build systems find the library.
    fn add_package_files(&self) -> Result<()> {
        files::copy(Path::new("crates/glwhy-c/generated/glwhy.h"), &self.path("include/glwhy.h"))?;
        let mut templates = vec!["lib/cmake/glwhy/glwhyConfig.cmake", "lib/cmake/glwhy/glwhyConfigVersion.cmake"];
        templates.extend((self.platform == Platform::Linux).then_some("lib/pkgconfig/glwhy.pc"));
        for place in templates {
            let name = place.rsplit('/').next().unwrap_or(place);
            let template = fs::read_to_string(format!("crates/glwhy-c/package/{name}.in"))?;
            files::write(&self.path(place), &template.replace("@VERSION@", VERSION).replace("@MAJOR@", MAJOR))?;
        }
        Ok(())
    }
}
