//! A tiny BERT in a publisher's layout, which knows only the synonyms that a test gives it.

use std::path::PathBuf;

use serde_json::{Map, json};

use super::sandbox::Sandbox;

const WIDTH: usize = 64;
const POSITIONS: usize = 64;
const SPECIAL: [&str; 3] = ["[UNK]", "[CLS]", "[SEP]"];

impl Sandbox {
    /// The words of each group, in lower case and between spaces, mean the same. Other groups are
    /// unrelated to it, and words in no group mean nothing. There may be 32 groups.
    pub fn with_model(self, synonyms: &[&str]) -> Self {
        let folder = self.write_model(synonyms);
        self.env("LIGHTRAG_MCP_MODEL", folder)
    }

    pub fn write_model(&self, synonyms: &[&str]) -> PathBuf {
        let folder = PathBuf::from(format!("model-{:x}", md5::compute(synonyms.join(","))));
        let (mut words, mut table) = (SPECIAL.to_vec(), vec![0.0; SPECIAL.len() * WIDTH]);
        for (meaning, group) in synonyms.iter().enumerate() {
            for word in group.split(' ') {
                let mut row = [0.0; WIDTH];
                (row[2 * meaning], row[2 * meaning + 1]) = (8.0, -8.0);
                words.push(word);
                table.extend(row);
            }
        }
        let config = json!({
            "model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "intermediate_size": WIDTH,
            "num_attention_heads": 1, "num_hidden_layers": 1, "max_position_embeddings": POSITIONS,
            "vocab_size": words.len(), "layer_norm_eps": 1.0,
        });
        let vocabulary: Map<_, _> = (words.iter().zip(0..))
            .map(|(word, id)| (word.to_string(), json!(id)))
            .collect();
        let tokenizer = json!({
            "normalizer": { "lowercase": true, "strip_accents": false },
            "model": { "type": "WordPiece", "vocab": vocabulary },
        });
        self.write(folder.join("config.json"), config.to_string());
        self.write(folder.join("tokenizer.json"), tokenizer.to_string());
        self.write(folder.join("model.safetensors"), weights(table));
        self.home().join(folder)
    }
}

/// Its one layer has no weights, so a word keeps the direction that the table gives it.
fn weights(word_table: Vec<f32>) -> Vec<u8> {
    let zeros = |rows| vec![0.0f32; rows * WIDTH];
    let mut tensors = vec![
        ("embeddings.word_embeddings.weight".to_owned(), word_table),
        (
            "embeddings.position_embeddings.weight".to_owned(),
            zeros(POSITIONS),
        ),
        (
            "embeddings.token_type_embeddings.weight".to_owned(),
            zeros(1),
        ),
    ];
    let in_layer = |name| format!("encoder.layer.0.{name}");
    let norms = [
        "embeddings.LayerNorm".to_owned(),
        in_layer("attention.output.LayerNorm"),
        in_layer("output.LayerNorm"),
    ];
    let linears = [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    ];
    let parts = (norms.into_iter().map(|name| (name, vec![1.0; WIDTH])))
        .chain(linears.map(|name| (in_layer(name), zeros(WIDTH))));
    for (name, weight) in parts {
        tensors.extend([
            (format!("{name}.weight"), weight),
            (format!("{name}.bias"), zeros(1)),
        ]);
    }
    let (mut header, mut data) = (Map::new(), Vec::new());
    for (name, values) in tensors {
        let start = data.len();
        data.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        let shape = [values.len() / WIDTH, WIDTH];
        header.insert(
            name,
            json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, data.len()] }),
        );
    }
    let header = serde_json::to_vec(&header).unwrap();
    [&(header.len() as u64).to_le_bytes()[..], &header, &data].concat()
}
