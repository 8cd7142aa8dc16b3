//! MCP's requests, whichever transport brought them.

use std::future::pending;
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams,
    GetPromptResponse, Implementation, InitializeRequestParams, InitializeResult, JsonObject,
    ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use super::open_requests::OpenRequest;
use super::roots::Roots;
use super::{prompts, resources, schema};
use crate::admin::clients;
use crate::front::http::Metrics;
use crate::i18n::tr;
use crate::render;
use crate::repo::{self, Clues};
use crate::tools::{Caller, Effect, Ending, Gateway, Outcome, TOOLS, Tool};

const PROGRESS_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Handler {
    pub gateway: Arc<Gateway>,
    /// `None` on the standard streams.
    pub shared: Option<Arc<Shared>>,
    pub roots: Arc<Roots>,
}

/// One caller's place on a gateway that serves many.
pub struct Shared {
    pub token_name: Option<String>,
    pub turns: Semaphore,
    pub metrics: Arc<Metrics>,
}

type Context = RequestContext<RoleServer>;

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let program = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_tools()
                .enable_resources()
                .enable_prompts()
                .build(),
        )
        .with_server_info(program)
        .with_instructions(self.gateway.instructions())
    }

    async fn initialize(
        &self,
        mut request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        let result = self.negotiate_initialize(&request)?;
        if let Some(open) = OpenRequest::of(&context.extensions) {
            open.introduce(&request.client_info.name);
        }
        // Later replies take the shape of the agreed version, not of the one asked for.
        request.protocol_version = result.protocol_version.clone();
        context.peer.set_peer_info(request);
        Ok(result)
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        self.roots.note_change();
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let offered = TOOLS
            .iter()
            .filter(|tool| tool.is_offered(&self.gateway.memory));
        let described = offered.map(|tool| schema::describe(&self.gateway.texts, tool));
        Ok(ListToolsResult::with_all_items(described.collect()))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(resources::list(
            &self.gateway.texts,
        )))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let templates = resources::templates(&self.gateway.texts);
        Ok(ListResourceTemplatesResult::with_all_items(templates))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let gateway = self.gateway_for(self.roots.last_known(), Vec::new()).await;
        let contents = resources::read(&gateway, &request.uri).await?;
        Ok(ReadResourceResult::new(vec![contents]).into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list(
            &self.gateway,
        )))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        Ok(prompts::get(&self.gateway, &request.name)?.into())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == request.name) else {
            let name = render::inline(&request.name, 80);
            let message = tr!(self.gateway.texts, "server-unknown-tool", name);
            return Err(ErrorData::invalid_params(message, None));
        };
        if let Some(open) = OpenRequest::of(&context.extensions) {
            open.allow_cancelling(&context.id, &context.ct);
        }
        // A shared server cannot see its callers' folders.
        let roots = match self.shared {
            Some(_) => Vec::new(),
            None => match self
                .roots
                .for_call(&context, request.input_responses.as_ref())
                .await
            {
                Ok(roots) => roots,
                Err(question) => return Ok(question.into()),
            },
        };
        let started = Instant::now();
        let given = request.arguments.unwrap_or_default();
        let (text, outcome) = self.attend(tool, given, roots, &context).await;
        let duration_ms = started.elapsed().as_micros() as f64 / 1000.0;
        // Nothing that the client sent is logged.
        let token = self.shared.as_ref().and_then(|it| it.token_name.as_deref());
        tracing::info!(tool = tool.name, outcome, duration_ms, token, "call");
        if let Some(shared) = &self.shared {
            shared
                .metrics
                .count_call(tool.name, outcome, started.elapsed());
        }
        // Never structured content: clients would show it to the model in place of the text.
        let content = vec![ContentBlock::text(text)];
        Ok(match outcome {
            "ok" => CallToolResult::success(content).into(),
            _ => CallToolResult::error(content).into(),
        })
    }
}

impl Handler {
    /// The reply's text, and how the call ended in a word.
    async fn attend(
        &self,
        tool: &Tool,
        given: JsonObject,
        roots: Vec<PathBuf>,
        context: &Context,
    ) -> (String, &'static str) {
        let (gateway, texts) = (&self.gateway, &self.gateway.texts);
        let caller = Caller::Client {
            name: client_name(context),
        };
        let call = AssertUnwindSafe(self.call_in_turn(tool, given, roots, caller)).catch_unwind();
        // A write runs to its end, or the reply could not tell whether it took effect.
        let may_abandon = !tool.effect.writes();
        tokio::select! {
            biased;
            ended = call => match ended.map(|outcome| (outcome.reply, outcome.ending)) {
                Ok((reply, Ending::Done | Ending::Negative)) => (reply.text, "ok"),
                Ok((reply, Ending::Failed)) => (reply.text, "failed"),
                Ok((reply, Ending::Misused)) => (reply.text, "refused"),
                Err(_) => (tr!(texts, "server-bug"), "panicked"),
            },
            () = context.ct.cancelled(), if may_abandon => (tr!(texts, "server-cancelled"), "cancelled"),
            () = gateway.stopping.cancelled(), if may_abandon => {
                (tr!(texts, "server-stopping"), "stopped")
            }
            never = self.report_progress(context), if tool.effect == Effect::AsksLlm => never,
        }
    }

    async fn call_in_turn(
        &self,
        tool: &Tool,
        given: JsonObject,
        roots: Vec<PathBuf>,
        caller: Caller,
    ) -> Outcome {
        let Some(shared) = &self.shared else {
            let gateway = self.gateway_for(roots, named_files(&given)).await;
            return gateway.call(tool, given, caller).await;
        };
        let _turn = shared.turns.acquire().await;
        let outcome = self.gateway.call(tool, given, caller).await;
        for caveat in &outcome.caveats {
            shared.metrics.count_caveat(caveat.code());
        }
        outcome
    }

    /// The gateway in the checkout that a call means.
    async fn gateway_for(&self, roots: Vec<PathBuf>, files: Vec<PathBuf>) -> Arc<Gateway> {
        if self.gateway.bad_settings().is_some() {
            return self.gateway.clone();
        }
        let mut access = self.gateway.memory.access().clone();
        let clues = Clues {
            files,
            roots,
            variable: clients::project_folder(),
            working_directory: None,
        };
        let start = access.workplace.clone();
        if let Ok(workplace) = spawn_blocking(move || repo::meant(&start, &clues)).await {
            access.workplace = workplace;
        }
        self.gateway.with_access(access)
    }

    /// Never ends. Some clients extend their timeout for as long as progress comes.
    async fn report_progress<T>(&self, context: &Context) -> T {
        let Some(token) = context.meta.get_progress_token() else {
            return pending().await;
        };
        let mut seconds = 0;
        loop {
            let progress = ProgressNotificationParam::new(token.clone(), seconds as f64)
                .with_message(tr!(self.gateway.texts, "server-progress", seconds));
            context.peer.notify_progress(progress).await.ok();
            tokio::time::sleep(PROGRESS_EVERY).await;
            seconds += PROGRESS_EVERY.as_secs();
        }
    }
}

fn named_files(given: &JsonObject) -> Vec<PathBuf> {
    let files = match given.get("files") {
        Some(Value::Array(files)) => files.iter().take(repo::MAX_FILES).collect(),
        one => Vec::from_iter(one),
    };
    (files
        .into_iter()
        .filter_map(Value::as_str)
        .map(PathBuf::from))
    .collect()
}

fn client_name(context: &Context) -> Option<String> {
    match (
        context.meta.client_info(),
        OpenRequest::of(&context.extensions),
    ) {
        (Some(client), _) => Some(client.name),
        (None, Some(open)) => open.client_name(),
        (None, None) => context.client_info().map(|client| client.name),
    }
}
