//! rmcp refuses a call with `"arguments": null`, which is how some clients spell none.

use serde_json::{Value, json};

/// The request with an empty object in that place, if it is such a call.
pub fn mend(mut request: Value) -> Option<Value> {
    if request.get("method")? != "tools/call" {
        return None;
    }
    let arguments = request.pointer_mut("/params/arguments")?;
    arguments.as_null()?;
    *arguments = json!({});
    Some(request)
}
