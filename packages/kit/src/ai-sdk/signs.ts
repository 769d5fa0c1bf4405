const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

/** How services word their failures. Gateways pass their upstream's errors on, so each is read for all of these. */
export const SIGNS = {
  quota: anyOf(
    /billing_error|spend_limit|credit.balance/,
    /insufficient_quota|usage_limit_exceeded/,
    /"quotaId":\s*"[^"]*(PerDay|Daily)|limit: 0\b/,
  ),
  badKey: /API_KEY_INVALID|API key not valid|authentication_error/,
  moderation: /moderation|flagged/i,
  rateLimit: /rate[_ ]limit|throttl|too many tokens, please wait/i,
  overAllowance: /request too large for .* per min/i,
  overload: /overloaded|slow_down|server_error|service.?unavailable/i,
  overflow: anyOf(
    /(prompt|input) (is )?too long|request_too_large/, // Anthropic, Bedrock, Ollama, Z.ai
    /context[_ ](length|window)[_ ]exceed/, // OpenAI, LiteLLM, MiniMax
    /exceeds? (the )?(available )?context|exceed_context_size/, // OpenAI, llama.cpp
    /maximum (context|prompt|allowed input) length/, // OpenRouter, vLLM, Mistral, xAI
    /input token count.*exceeds/, // Gemini
    /reduce the length of the messages/, // Groq
    /(longer|greater) than the (model'?s )?context length/, // Together, LM Studio
    /prompt exceeds max length/, // Z.ai
    /(?<!(image|tool).{0,60})exceeds the limit of \d/, // Copilot
    /exceeded model token limit/, // Kimi
    /range of input length should be/, // Qwen
  ),
  noTools: /--jinja|--enable-auto-tool-choice|--tool-call-parser|does not support tools/,
  noSuchModel: anyOf(
    /model_not_found|not a valid model|invalid model name/,
    /model identifier is invalid|on-demand throughput isn.t supported/, // Bedrock
  ),
  ourFault: /invalid_request|AI_(InvalidArgument|InvalidPrompt|UnsupportedFunctionality|Load\w+)Error/,
};
