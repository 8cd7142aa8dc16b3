//! Settings from flags, a made-up environment and a real file.

use std::fs;
use std::time::Duration;

use secrecy::ExposeSecret;

use super::table::{API_KEY, CA_CERT, CONFIG, DATA_DIR, LANG, PASSWORD, URL, USERNAME};
use super::*;
use crate::i18n::Texts;
use crate::render;

const SCOPE: &str = "LIGHTRAG_MCP_SCOPE";
const TIMEOUT: &str = "LIGHTRAG_SEARCH_TIMEOUT";

struct Home(tempfile::TempDir);

impl Home {
    fn with(file: impl AsRef<[u8]>) -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(home.file().parent().unwrap()).unwrap();
        fs::write(home.file(), file).unwrap();
        home
    }

    fn environment(&self, variables: &[(&str, &str)]) -> Environment {
        Environment {
            variables: variables
                .iter()
                .map(|(name, value)| (name.to_string(), value.to_string()))
                .collect(),
            home: Some(self.0.path().to_owned()),
            current_dir: Some(self.0.path().join("work")),
        }
    }

    fn file(&self) -> PathBuf {
        self.environment(&[]).default_file().unwrap()
    }

    fn load(&self, variables: &[(&str, &str)]) -> Config {
        resolve::resolve(&[], &self.environment(variables))
    }
}

#[track_caller]
fn accepted(name: &str, value: &str) -> Config {
    let config = Home::with("").load(&[(name, value)]);
    assert_eq!(config.problems, [], "{value}");
    config
}

fn api_key(config: &Config) -> Option<&str> {
    Some(
        config
            .memory
            .server
            .as_ref()?
            .api_key
            .as_ref()?
            .expose_secret(),
    )
}

fn said(config: &Config) -> String {
    let texts = Texts::new(config.language);
    let all = config.problems.iter().chain(&config.warnings);
    all.map(|problem| render::settings::problem(&texts, problem) + "\n")
        .collect()
}

#[test]
fn every_setting_is_described_and_answers_to_each_of_its_names() {
    let page = include_str!("../../../docs/settings.md");
    let texts = Texts::new(Language::English);
    for setting in SETTINGS {
        assert_ne!(texts.format(setting.help, None), setting.help);
        for name in [setting.env, setting.key].into_iter().chain(setting.flag) {
            assert_eq!(Setting::named(name), Some(setting));
        }
        let row = page
            .lines()
            .find(|line| line.starts_with(&format!("| `{}`", setting.env)));
        for fact in setting.flag.into_iter().chain(setting.default) {
            assert!(
                row.expect(setting.env).contains(fact),
                "{setting:?}: {fact}"
            );
        }
    }
}

#[test]
fn flags_beat_the_environment_which_beats_the_file() {
    let home = Home::with("search_timeout = 3");
    for (flag, variable, seconds, origin) in [
        ("1", "2", 1, Origin::Flag),
        ("", "2", 2, Origin::Environment),
        ("", " ", 3, Origin::File),
        ("", "${TIMEOUT}", 3, Origin::File),
    ] {
        let config = resolve::resolve(
            &[(TIMEOUT, flag.into())],
            &home.environment(&[(TIMEOUT, variable)]),
        );
        assert_eq!(config.memory.search_timeout, Duration::from_secs(seconds));
        assert_eq!(
            config
                .origins
                .iter()
                .find(|e| e.setting.env == TIMEOUT)
                .unwrap()
                .origin,
            origin
        );
    }
}

#[test]
fn values_work_as_people_type_them() {
    for (typed, url) in [
        (" localhost:9621/ ", Some("http://localhost:9621/")),
        (
            "\"HTTPS://Rag.Example.com/team//\"",
            Some("https://rag.example.com/team/"),
        ),
        ("rag.example.com:443", Some("https://rag.example.com/")),
        ("http://[::1]:9621/webui/#/", Some("http://[::1]:9621/")),
        ("http://me:p%40ss@rag", Some("http://rag/")),
        ("${LIGHTRAG_URL}", Some("http://localhost:9621/")),
        ("OFF", None),
    ] {
        assert_eq!(
            accepted(URL, typed)
                .memory
                .server
                .as_ref()
                .map(|s| s.url.as_str()),
            url
        );
    }
    let login = accepted(URL, "me:p%40ss@rag")
        .memory
        .server
        .unwrap()
        .login
        .unwrap();
    assert_eq!(
        (login.username.as_str(), login.password.expose_secret()),
        ("me", "p@ss")
    );
    for (typed, millis) in [
        ("0.5", 500),
        ("0,5", 500),
        ("1500ms", 1500),
        ("2 M", 120_000),
        ("1e30", 86_400_000),
    ] {
        assert_eq!(
            accepted(TIMEOUT, typed).memory.search_timeout.as_millis(),
            millis,
            "{typed}"
        );
    }
    for typed in ["RU", "ru_RU.UTF-8", "'ru-RU'", "Русский"] {
        assert_eq!(accepted(LANG, typed).language, Language::Russian);
    }
    for typed in ["8000", "8,000", "8 000", "8k", "8000.0"] {
        assert_eq!(
            accepted("LIGHTRAG_MAX_RESULT_CHARS", typed).max_result_chars,
            8000
        );
    }
    for typed in [
        "a, source:adr-*",
        "a;adr-*,",
        "[\"a\", \"adr-*\"]",
        "['a', 'adr-*']",
    ] {
        assert_eq!(
            accepted(SCOPE, typed).memory.access.scope.entries(),
            ["a", "source:adr-*"]
        );
    }
    assert!(
        accepted("LIGHTRAG_MCP_READ_ONLY", "Yes")
            .memory
            .access
            .read_only
    );
    assert_eq!(
        accepted("LIGHTRAG_MCP_MIRROR", "0").memory.mirror_limit,
        None
    );
    assert_eq!(
        accepted("LIGHTRAG_MCP_MIRROR_LIMIT", "1 gib")
            .memory
            .mirror_limit,
        Some(1 << 30)
    );
    let hosts = accepted("LIGHTRAG_MCP_ALLOWED_HOSTS", "https://A.example/ b:80, ::1")
        .http
        .allowed_hosts;
    assert_eq!(hosts, ["a.example", "b:80", "[::1]"]);
    let origins = accepted("LIGHTRAG_MCP_ALLOWED_ORIGINS", "https://A.example:443/")
        .http
        .allowed_origins;
    assert_eq!(origins, ["https://a.example"]);
}

#[test]
fn a_path_starts_from_home_or_from_where_it_was_written() {
    let home = Home::with("data_dir = 'notes'");
    let data_dir = |typed| home.load(&[(DATA_DIR, typed)]).memory.data_dir;
    assert_eq!(data_dir("~/notes"), home.0.path().join("notes"));
    assert_eq!(data_dir("${HOME}/notes"), home.0.path().join("notes"));
    assert_eq!(data_dir("notes"), home.0.path().join("work/notes"));
    assert_eq!(data_dir(""), home.file().with_file_name("notes"));
}

#[test]
fn a_bad_value_is_named_in_the_chosen_language() {
    for (name, values) in [
        (
            URL,
            &[
                "9621",
                "ftp://host",
                "http//host",
                "http://",
                "true",
                "${WORK_URL}",
                "http://${HOST}:1",
            ][..],
        ),
        (TIMEOUT, &["0", "-1", "NaN", "soon", "1,500"]),
        ("LIGHTRAG_MAX_RESULT_CHARS", &["499", "16.5", "5,00"]),
        ("LIGHTRAG_MCP_MIRROR_LIMIT", &["256", "big"]),
        ("LIGHTRAG_MCP_JOURNAL", &["../up"]),
        ("LIGHTRAG_MCP_READ_ONLY", &["ture", "${READ_ONLY}"]),
        (
            SCOPE,
            &[
                ",",
                " ; ,",
                "[]",
                "a,source:",
                "--",
                "${SCOPE}",
                "$MY_SCOPE",
            ],
        ),
    ] {
        for value in values {
            let config = Home::with("lang = 'ru'").load(&[(name, value)]);
            assert_eq!(config.problems.len(), 1, "{value}");
            assert!(
                said(&config).contains(&format!("{name} недопустимое значение «{}»", value.trim())),
                "{value}"
            );
        }
    }
}

#[test]
fn a_doubt_about_a_restriction_in_the_file_is_a_problem() {
    for file in [
        "scope = []",
        "scope = ['']",
        "[scope]",
        "scop = 'a'",
        "[access]\nscope = 'a'",
        "scope = 'a'\nSCOPE = 'b'",
    ] {
        assert_eq!(Home::with(file).load(&[]).problems.len(), 1, "{file}");
    }
    let config = Home::with("serch_mode = 'naive'")
        .load(&[("LIGHTRAG_MCP_URL", "x"), ("LIGHTRAG_KV_STORAGE", "x")]);
    assert_eq!((config.problems.len(), config.warnings.len()), (0, 2));
    assert!(
        said(&config).contains("mean search_mode?") && said(&config).contains("mean LIGHTRAG_URL?")
    );
    assert!(matches!(
        Home::with("").load(&[(CONFIG, "absent.toml")]).problems[..],
        [Problem::FileMissing { .. }]
    ));
}

#[test]
fn the_file_works_however_it_was_saved() {
    let text = "# память\r\nLIGHTRAG_API_KEY = 1_234\r\nreadOnly = 1\r\nproject = 1.10\r\nscope = ['a', 'b']\r\n[search]\r\ntimeout = 0.5\r\n";
    let marked = format!("\u{feff}{text}");
    let in_code_page = Home::with(encoding_rs::WINDOWS_1251.encode(text).0).load(&[]);
    assert!(said(&in_code_page).contains("Save it as UTF-8"));
    for bytes in [
        text.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        let config = Home::with(bytes).load(&[]);
        assert_eq!(said(&config), "");
        assert_eq!(api_key(&config), Some("1_234"));
        let memory = config.memory;
        assert!(
            matches!(memory.access.project, memory::ProjectSource::Named(name) if name.as_str() == "1.10")
        );
        assert_eq!(
            (
                memory.access.read_only,
                memory.access.scope.entries().len(),
                memory.search_timeout.as_millis()
            ),
            (true, 2, 500)
        );
    }
}

#[test]
fn secrets_are_never_shown() {
    let broken = Home::with("api_key = hunter2\nlang = 'ru'").load(&[]);
    assert!(
        said(&broken).contains("строка 1, столбец 11"),
        "{}",
        said(&broken)
    );
    let urls = [
        "http://me:hunter2@host",
        "ftp://me:hunter2@host",
        "me:1/hunter2@host",
        "host?key=hunter2",
        "hunter2@host",
    ];
    let others = urls.map(|url| {
        Home::with("password = ['hunter2', 'x']").load(&[(URL, url), (API_KEY, "hunter2я")])
    });
    for config in others.iter().chain([&broken]) {
        let url = config
            .memory
            .server
            .as_ref()
            .map(|server| server.url.as_str());
        let everything = format!("{} {:?} {url:?}", said(config), config.origins);
        assert!(!everything.contains("hunter2"), "{everything}");
    }
}

#[test]
fn stored_credentials_go_only_to_the_stored_server() {
    let credentials = "api_key = 'k'\nusername = 'me'\npassword = 'p'";
    for (stored, variables, sent) in [
        ("", &[(URL, "127.0.0.1:9621/")][..], true),
        ("", &[(URL, "localhost:9622")], false),
        ("", &[(URL, "other.example:9621"), (USERNAME, "you")], false),
        ("off", &[(URL, "localhost:9621")], false),
        (
            "https://rag.example/a",
            &[(URL, "https://RAG.example:443/a/")],
            true,
        ),
        (
            "https://rag.example/a",
            &[(URL, "http://rag.example/a")],
            false,
        ),
        (
            "https://rag.example/a",
            &[(URL, "https://rag.example/b")],
            false,
        ),
        ("https://rag.example/a", &[(CA_CERT, "theirs.pem")], false),
    ] {
        let config = Home::with(format!("url = '{stored}'\n{credentials}")).load(variables);
        let login = config.memory.server.as_ref().unwrap().login.is_some();
        assert_eq!(
            (api_key(&config).is_some(), login, said(&config).is_empty()),
            (sent, sent, sent),
            "{variables:?}"
        );
        assert_eq!(config.problems, []);
    }
    let home = Home::with(credentials);
    assert_eq!(
        api_key(&home.load(&[(URL, "other.example"), (API_KEY, "own")])),
        Some("own")
    );
    fs::write(home.0.path().join("other.toml"), "url = 'other.example'").unwrap();
    assert_eq!(api_key(&home.load(&[(CONFIG, "~/other.toml")])), None);
}

#[test]
fn storing_keeps_comments_and_leaves_old_credentials_behind() {
    let home = Home::with(
        "# Work\r\nLIGHTRAG_URL = 'localhost:1' # here\r\n# From ops\r\napi_key = 'old'\r\nlang = 'ru'\r\n",
    );
    let set = |name, value: &str| store(&home.file(), &[(name, Some(value.to_owned()))]);
    assert_eq!(set(URL, "http://127.0.0.1:1/").unwrap().dropped.len(), 0);
    assert_eq!(
        set(URL, "rag.example").unwrap().dropped,
        [Setting::named(API_KEY).unwrap()]
    );
    assert_eq!(set(URL, "rag.example"), Ok(Stored::default()));
    assert!(set(TIMEOUT, "soon").is_err());
    let expected =
        "# Work\r\nLIGHTRAG_URL = \"rag.example\" # here\r\nlang = 'ru'\r\n# From ops\r\n";
    assert_eq!(fs::read_to_string(home.file()).unwrap(), expected);

    let password = " \"a'\nurl = 'b\\ ";
    set(USERNAME, "me").and(set(PASSWORD, password)).unwrap();
    assert_eq!(
        home.load(&[])
            .memory
            .server
            .unwrap()
            .login
            .unwrap()
            .password
            .expose_secret(),
        password
    );
}

#[test]
fn a_file_that_does_not_parse_is_not_rewritten() {
    let home = Home::with("url = ");
    let outcome = store(&home.file(), &[(LANG, Some("ru".into()))]);
    assert!(matches!(outcome, Err(Problem::FileSyntax { line: 1, .. })));
    assert_eq!(fs::read_to_string(home.file()).unwrap(), "url = ");
}

#[cfg(unix)]
#[test]
fn the_stored_file_is_private_and_a_symlink_to_it_survives() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let home = Home::with("");
    let link = home.0.path().join("link.toml");
    symlink(home.file(), &link).unwrap();
    store(&link, &[(API_KEY, Some("k".into()))]).unwrap();
    assert!(link.is_symlink());
    assert_eq!(api_key(&home.load(&[])), Some("k"));
    assert_eq!(
        fs::metadata(home.file()).unwrap().permissions().mode() & 0o777,
        0o600
    );
}
