//! A project and a home in a temporary folder. Dropping it ends every daemon started there.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_parsimon");

pub struct Sandbox {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
}

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// Each file of the fixture starts with a line `//- /path`.
    pub fn new(fixture: &str) -> Sandbox {
        let folder = tempfile::Builder::new().prefix("p").tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        let sandbox = Sandbox { root: top.join("project"), home: top.join("home"), _folder: folder };
        std::fs::create_dir(&sandbox.root).unwrap();
        std::fs::create_dir(&sandbox.home).unwrap();
        for file in fixture.split("//- /").skip(1) {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            sandbox.write(path.trim(), text);
        }
        sandbox
    }

    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    /// Another process writes it. A child that a parallel test forks could inherit our handle, and a file that is open
    /// for writing cannot be run.
    pub fn write_program(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        Output::of(self.program("sh").args(["-c", r#"cat > "$0" && chmod 755 "$0""#]).arg(path), bytes.as_ref()).ok();
    }

    /// Links the binary to `path`, or copies it where no link can be made.
    pub fn place_binary(&self, path: &Path) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        if std::fs::hard_link(BINARY, path).is_err() {
            self.write_program(path, std::fs::read(BINARY).unwrap());
        }
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn parsimon_home(&self) -> PathBuf {
        self.home.join("parsimon")
    }

    /// Writes the user's `config.toml`.
    pub fn configure(&self, settings: &str) {
        self.write(self.parsimon_home().join("config.toml"), settings);
    }

    /// Any program, in the project, with nothing of the developer's environment but `PATH`.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap_or_default())
            .env("HOME", &self.home)
            .env("PARSIMON_HOME", self.parsimon_home())
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        Output::of(&mut self.command(args), b"")
    }

    /// The answer of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        self.run(args).ok()
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[&args[..1], &["--json"], &args[1..]].concat())).unwrap()
    }

    /// A first `index`. It also waits for the mark that the daemon adds to the cache after it has answered.
    #[track_caller]
    pub fn index_and_settle(&self) -> Value {
        let status = self.json(&["index"]);
        let trees = || self.parsimon_home().join("cache/trees").read_dir().unwrap().flatten();
        super::wait_until("the daemon has marked its cache", || trees().any(|it| it.path().join("renewed").exists()));
        status
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
        Output::of(self.program("git").args(identity).args(args), b"").ok()
    }

    /// Commits everything, making the repository first if there is none.
    pub fn commit(&self, message: &str) {
        self.git(&["init", "-q", "-b", "main"]);
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let _ = self.command(&["stop", "--all"]).current_dir(&self.home).output();
    }
}

impl Output {
    pub fn of(command: &mut Command, stdin: &[u8]) -> Output {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || pipe.write_all(stdin));
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Output {
            status: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }
}
