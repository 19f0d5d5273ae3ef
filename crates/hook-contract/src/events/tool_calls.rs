//! Events around a tool call.

use crate::Json;
use crate::payload::{choice, payload};

payload! {
    /// A tool is about to run. `ask` and `deny` hold in bypass mode too.
    PreToolUse {
        /// Such as `Bash` or `mcp__server__tool`. A matcher is held against this.
        tool_name: String,
        /// The call's arguments; [`tools`](crate::tools) has their types.
        tool_input: Json,
        /// The same in all events of this call, and in the transcript.
        tool_use_id: String,
        /// For an MCP tool, the server's `name` and the `source` of its configuration.
        mcp_server: Json,
    }
    /// The user is about to be asked for approval. The payload does not say why.
    PermissionRequest {
        /// Such as `Bash` or `mcp__server__tool`. A matcher is held against this.
        tool_name: String,
        /// The call's arguments; [`tools`](crate::tools) has their types.
        tool_input: Json,
        /// The changes to the permissions that the dialog would offer, as a list.
        permission_suggestions: Json,
        /// For an MCP tool, the server's `name` and the `source` of its configuration.
        mcp_server: Json,
    }
    /// Auto mode refused a call.
    PermissionDenied {
        /// Such as `Bash` or `mcp__server__tool`. A matcher is held against this.
        tool_name: String,
        /// The call's arguments; [`tools`](crate::tools) has their types.
        tool_input: Json,
        /// The same in all events of this call, and in the transcript.
        tool_use_id: String,
        /// Why it was refused.
        reason: String,
        /// For an MCP tool, the server's `name` and the `source` of its configuration.
        mcp_server: Json,
    }
    /// A tool returned. For Bash, see [`BashResult`](crate::tools::BashResult).
    PostToolUse {
        /// Such as `Bash` or `mcp__server__tool`. A matcher is held against this.
        tool_name: String,
        /// The call's arguments; [`tools`](crate::tools) has their types.
        tool_input: Json,
        /// The result, in a shape that depends on the tool.
        tool_response: Json,
        /// The same in all events of this call, and in the transcript.
        tool_use_id: String,
        /// How long the tool ran, without the time for hooks and approval.
        duration_ms: Option<f64>,
        /// For an MCP tool, the server's `name` and the `source` of its configuration.
        mcp_server: Json,
    }
    /// A tool ran and failed. A refused call, or an Edit that finds no match, fires nothing.
    PostToolUseFailure {
        /// Such as `Bash` or `mcp__server__tool`. A matcher is held against this.
        tool_name: String,
        /// The call's arguments; [`tools`](crate::tools) has their types.
        tool_input: Json,
        /// The same in all events of this call, and in the transcript.
        tool_use_id: String,
        /// What Claude is told. For Bash, a line such as `Exit code 1` and then the output.
        error: String,
        /// Whether the call was cut short, and did not fail by itself.
        is_interrupt: bool,
        /// How long the tool ran, without the time for hooks and approval.
        duration_ms: Option<f64>,
        /// For an MCP tool, the server's `name` and the `source` of its configuration.
        mcp_server: Json,
    }
    /// All the calls of one reply have ended.
    PostToolBatch {
        /// Every call, also one that fired neither PostToolUse nor PostToolUseFailure.
        tool_calls: Vec<ToolCall>,
    }
    /// One call of a batch.
    ToolCall {
        /// Such as `Bash` or `mcp__server__tool`.
        tool_name: String,
        /// The call's arguments; [`tools`](crate::tools) has their types.
        tool_input: Json,
        /// The same in all events of this call, and in the transcript.
        tool_use_id: String,
        /// The result as Claude reads it, often a string. It is not that of PostToolUse.
        tool_response: Json,
    }
    /// A shell command in a skill's text is about to run.
    PreSkillShellCommand {
        /// `Bash` or `PowerShell`.
        tool_name: String,
        /// Holds the `command`, with the skill's arguments filled in.
        tool_input: Json,
        /// An id of this command alone, which the transcript does not have.
        tool_use_id: String,
        /// The skill's name.
        command_name: String,
        /// Where the skill is defined, such as `project`.
        command_source: Option<String>,
        /// Who loaded the skill.
        invoked_by: Invoker,
    }
    /// An MCP server asks the user for input.
    Elicitation {
        /// The server that asks. A matcher is held against this.
        mcp_server_name: String,
        /// The question.
        message: String,
        /// How it is to be answered.
        mode: ElicitationMode,
        /// In URL mode, the page to open.
        url: Option<String>,
        /// Ties the question to its [`ElicitationResult`].
        elicitation_id: Option<String>,
        /// In form mode, the JSON Schema of the answer.
        requested_schema: Json,
    }
    /// The user has answered an MCP server.
    ElicitationResult {
        /// The server that asked. A matcher is held against this.
        mcp_server_name: String,
        /// Ties the answer to its [`Elicitation`].
        elicitation_id: Option<String>,
        /// How it was answered.
        mode: ElicitationMode,
        /// What the user chose.
        action: ElicitationAction,
        /// The values that the user filled in.
        content: Json,
    }
}

choice! {
    /// Who loaded a skill.
    Invoker as "snake_case" {
        /// The user typed it, or a program sent it for them.
        User,
        /// Claude called it, or scheduled the prompt that did.
        Claude,
        /// Anything else, such as a subagent that preloads it.
        Other,
    }
    /// How an MCP server asks.
    ElicitationMode as "snake_case" {
        /// With a form in the client.
        Form,
        /// On a page in the browser.
        Url,
    }
    /// How the user answered.
    ElicitationAction as "snake_case" {
        /// They gave what was asked for.
        Accept,
        /// They said no.
        Decline,
        /// They closed the question without a choice.
        Cancel,
    }
}
