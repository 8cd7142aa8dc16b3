//! Fetches a published model from Hugging Face, or from the mirror that `HF_ENDPOINT` names.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, SystemTime};

use reqwest::header::RANGE;
use reqwest::{Client, StatusCode, Url};

use super::convert::{self, CONFIG, LIMITS, TOKENIZER, WEIGHTS};
use super::shelf::{self, size};
use super::{Error, Published, Settings};

const HUB: &str = "https://huggingface.co";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);
/// Of one file, while each brings more of it.
const MAX_REQUESTS: usize = 20;

#[derive(Clone, Copy)]
pub enum Progress {
    /// Something has to be downloaded.
    Starting,
    /// Bytes of [`Published::download_size`].
    Downloaded(u64),
    Converting,
}

struct Release {
    repository: &'static str,
    commit: &'static str,
    /// Each file's name, size and SHA-256.
    files: [(&'static str, u64, &'static str); 4],
}

#[rustfmt::skip]
const ENGLISH: Release = Release {
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    commit: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: [
        (CONFIG, 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        (LIMITS, 53, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"),
        (TOKENIZER, 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        (WEIGHTS, 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    ],
};

#[rustfmt::skip]
const MULTILINGUAL: Release = Release {
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    commit: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files: [
        (CONFIG, 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
        (LIMITS, 53, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"),
        (TOKENIZER, 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        (WEIGHTS, 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
    ],
};

impl Published {
    fn release(self) -> &'static Release {
        match self {
            Self::English => &ENGLISH,
            Self::Multilingual => &MULTILINGUAL,
        }
    }

    pub fn repository(self) -> &'static str {
        self.release().repository
    }

    pub fn download_size(self) -> u64 {
        self.release().files.iter().map(|file| file.1).sum()
    }
}

/// Makes `model` the one that was pulled last, downloading whatever of it is not here. It blocks
/// its thread for seconds at a time, so it is for commands only.
pub async fn pull(
    settings: &Settings,
    model: Published,
    progress: impl Fn(Progress),
) -> Result<(), Error> {
    let hub = Hub::at(&std::env::var("HF_ENDPOINT").unwrap_or_default())?;
    let _lock = shelf::lock(&settings.folder, model.name())?;
    let target = settings.file_of(model);
    if (settings.pulled(model)).is_some_and(|present| present.verify().is_ok()) {
        return (File::options().write(true).open(&target))
            .and_then(|file| file.set_modified(SystemTime::now()))
            .map_err(|error| Error::file(&target, error));
    }
    let folder = target.with_extension("download");
    fs::create_dir_all(&folder).map_err(|error| Error::file(&folder, error))?;
    let release = model.release();
    progress(Progress::Starting);
    let mut before = 0;
    for (name, size, checksum) in release.files {
        let url = hub.url_of(release, name);
        let progress = |bytes| progress(Progress::Downloaded(before + bytes));
        hub.fetch(url, &folder.join(name), size, checksum, &progress)
            .await?;
        before += size;
    }
    progress(Progress::Converting);
    convert::convert(&folder, &target)?;
    fs::remove_dir_all(&folder).map_err(|error| Error::file(&folder, error))
}

struct Hub {
    client: Client,
    address: Url,
}

impl Hub {
    fn at(given: &str) -> Result<Self, Error> {
        let address = Some(given.trim()).filter(|given| !given.is_empty());
        let address = Url::parse(address.unwrap_or(HUB)).map_err(|error| Error::Download {
            url: "HF_ENDPOINT".to_owned(),
            cause: error.to_string(),
        })?;
        let client = Client::builder()
            .user_agent(concat!(
                env!("CARGO_PKG_NAME"),
                "/",
                env!("CARGO_PKG_VERSION")
            ))
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(SILENCE_TIMEOUT)
            .build()
            .map_err(|error| failure(&address, error))?;
        Ok(Self { client, address })
    }

    fn url_of(&self, release: &Release, name: &str) -> Url {
        let (mut url, base) = (
            self.address.clone(),
            self.address.path().trim_end_matches('/'),
        );
        url.set_path(&format!(
            "{base}/{}/resolve/{}/{name}",
            release.repository, release.commit
        ));
        url
    }

    /// Goes on from what `path` holds already.
    async fn fetch(
        &self,
        url: Url,
        path: &Path,
        length: u64,
        checksum: &str,
        progress: &impl Fn(u64),
    ) -> Result<(), Error> {
        if convert::sha256(path).is_ok_and(|found| found == checksum) {
            return Ok(());
        }
        let mut requests = 0;
        loop {
            let had = size(path);
            requests += 1;
            match self.fetch_rest(&url, path, length, progress).await {
                Err(Error::Download { .. }) if size(path) > had && requests < MAX_REQUESTS => {}
                Err(error) => return Err(error),
                Ok(()) if convert::sha256(path)? == checksum => return Ok(()),
                Ok(()) => {
                    fs::remove_file(path).map_err(|error| Error::file(path, error))?;
                    // What an earlier try left may be at fault, so it is fetched whole once more.
                    if had == 0 || requests >= MAX_REQUESTS {
                        return Err(Error::WrongChecksum { url: shown(&url) });
                    }
                }
            }
        }
    }

    /// Adds to the file what it lacks. It stops past `length`, where the file is wrong anyway.
    async fn fetch_rest(
        &self,
        url: &Url,
        path: &Path,
        length: u64,
        progress: &impl Fn(u64),
    ) -> Result<(), Error> {
        let (failed, unwritable) = (
            |error| failure(url, error),
            |error| Error::file(path, error),
        );
        let (mut request, had) = (self.client.get(url.clone()), size(path));
        if had > 0 {
            request = request.header(RANGE, format!("bytes={had}-"));
        }
        let response = request.send().await.map_err(failed)?;
        let mut written = match response.status() {
            StatusCode::RANGE_NOT_SATISFIABLE if had > 0 => return Ok(()),
            StatusCode::PARTIAL_CONTENT => had,
            _ => 0,
        };
        let mut response = response.error_for_status().map_err(failed)?;
        let mut file = (File::options().create(true).write(true))
            .append(written > 0)
            .truncate(written == 0)
            .open(path)
            .map_err(unwritable)?;
        while written <= length
            && let Some(chunk) = response.chunk().await.map_err(failed)?
        {
            file.write_all(&chunk).map_err(unwritable)?;
            written += chunk.len() as u64;
            progress(written);
        }
        Ok(())
    }
}

fn failure(url: &Url, error: reqwest::Error) -> Error {
    let error = error.without_url();
    let causes = std::iter::successors(Some::<&dyn std::error::Error>(&error), |e| e.source());
    Error::Download {
        url: shown(url),
        cause: causes.last().map(ToString::to_string).unwrap_or_default(),
    }
}

/// Without a mirror's credentials.
fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

#[cfg(test)]
mod tests {
    use wiremock::matchers::{any, header};
    use wiremock::{Mock, MockServer, ResponseTemplate};

    use super::*;

    /// Of `abcdef`.
    const CHECKSUM: &str = "bef57ec7f53a6d40beb640a780a639c83bc29ac8a9816f1fc6c5c6dcd93c4721";

    /// The ranges that were asked for while a file that starts as `left_over` was completed.
    async fn ranges_asked(left_over: &str, honours_ranges: bool) -> Vec<Option<String>> {
        let (server, folder) = (MockServer::start().await, tempfile::tempdir().unwrap());
        if honours_ranges {
            let rest = ResponseTemplate::new(206).set_body_string("def");
            Mock::given(header("range", "bytes=3-"))
                .respond_with(rest)
                .mount(&server)
                .await;
        }
        let whole = ResponseTemplate::new(200).set_body_string("abcdef");
        Mock::given(any()).respond_with(whole).mount(&server).await;
        let (hub, path) = (Hub::at(&server.uri()).unwrap(), folder.path().join("file"));
        fs::write(&path, left_over).unwrap();
        hub.fetch(hub.address.clone(), &path, 6, CHECKSUM, &drop)
            .await
            .unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "abcdef");
        let requests = server.received_requests().await.unwrap();
        let range = |request: &wiremock::Request| {
            Some(request.headers.get("range")?.to_str().unwrap().to_owned())
        };
        requests.iter().map(range).collect()
    }

    #[tokio::test]
    async fn an_interrupted_download_goes_on_and_a_spoilt_one_starts_again() {
        let rest = || Some("bytes=3-".to_owned());
        assert_eq!(ranges_asked("abc", true).await, [rest()]);
        assert_eq!(ranges_asked("abc", false).await, [rest()]);
        assert_eq!(ranges_asked("xyz", true).await, [rest(), None]);
        assert_eq!(ranges_asked("abcdef", true).await, []);
    }
}
