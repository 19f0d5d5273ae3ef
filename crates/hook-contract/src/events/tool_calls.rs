//! Events around a tool call.

use super::{choice, payload};
use crate::Json;

payload! {
    /// A tool is about to run. `ask` and `deny` hold in bypass mode too.
    PreToolUse { tool_name: String, tool_input: Json, tool_use_id: String, mcp_server: Json }
    /// The user is about to be asked for approval.
    PermissionRequest {
        tool_name: String,
        tool_input: Json,
        permission_suggestions: Json,
        mcp_server: Json,
    }
    /// Auto mode refused a call.
    PermissionDenied {
        tool_name: String,
        tool_input: Json,
        tool_use_id: String,
        reason: String,
        mcp_server: Json,
    }
    /// A tool returned. For Bash, see [`BashResult`](crate::tools::BashResult).
    PostToolUse {
        tool_name: String,
        tool_input: Json,
        tool_response: Json,
        tool_use_id: String,
        duration_ms: Option<f64>,
        mcp_server: Json,
    }
    /// A tool ran and failed. A refused call, or an Edit that finds no match, fires nothing.
    PostToolUseFailure {
        tool_name: String,
        tool_input: Json,
        tool_use_id: String,
        error: String,
        is_interrupt: bool,
        duration_ms: Option<f64>,
        mcp_server: Json,
    }
    /// All the calls of one reply have ended.
    PostToolBatch { tool_calls: Vec<ToolCall> }
    /// One call of a batch.
    ToolCall { tool_name: String, tool_input: Json, tool_use_id: String, tool_response: Json }
    /// A shell command in a skill's text is about to run.
    PreSkillShellCommand {
        tool_name: String,
        tool_input: Json,
        tool_use_id: String,
        command_name: String,
        command_source: Option<String>,
        invoked_by: Invoker,
    }
    /// An MCP server asks the user for input.
    Elicitation {
        mcp_server_name: String,
        message: String,
        mode: ElicitationMode,
        url: Option<String>,
        elicitation_id: Option<String>,
        requested_schema: Json,
    }
    /// The user has answered an MCP server.
    ElicitationResult {
        mcp_server_name: String,
        elicitation_id: Option<String>,
        mode: ElicitationMode,
        action: ElicitationAction,
        content: Json,
    }
}

choice! {
    /// Who loaded a skill.
    Invoker as "snake_case": User, Claude, Other;
    /// How an MCP server asks.
    ElicitationMode as "snake_case": Form, Url;
    /// How the user answered.
    ElicitationAction as "snake_case": Accept, Decline, Cancel;
}
