// A scripted model on loopback that speaks the streaming API of each agent.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const data = (event) => `data: ${JSON.stringify(event)}\n\n`;
const named = (...events) => events.map((event) => `event: ${event.type}\n${data(event)}`).join("");

function anthropicMessages(call, id) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = call
    ? [
        { type: "tool_use", id, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: "done" },
      ];
  return named(
    { type: "message_start", message: { id, type: "message", role: "assistant", model: "mock", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  );
}

function responsesItem(call, id) {
  if (!call) return { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] };
  if (typeof call.args === "string")
    return { type: "custom_tool_call", call_id: id, name: call.name, input: call.args };
  return { type: "function_call", call_id: id, name: call.name, arguments: JSON.stringify(call.args) };
}

const openaiResponses = (call, id) =>
  named(
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item: responsesItem(call, id) },
    { type: "response.completed", response: { id } },
  );

function openaiChat(call, id) {
  const tool = call && { name: call.name, arguments: JSON.stringify(call.args) };
  const delta = tool ? { tool_calls: [{ index: 0, id, type: "function", function: tool }] } : { content: "done" };
  const choice = { index: 0, delta: { role: "assistant", ...delta }, finish_reason: call ? "tool_calls" : "stop" };
  return `${data({ id, object: "chat.completion.chunk", model: "mock", choices: [choice] })}data: [DONE]\n\n`;
}

function gemini(call) {
  const part = call ? { functionCall: call } : { text: "done" };
  return data({ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] });
}

const APIS = [
  [/^\/v1\/messages(\?|$)/, anthropicMessages],
  [/^\/v1\/responses$/, openaiResponses],
  [/^\/v1\/chat\/completions$/, openaiChat],
  [/:streamGenerateContent/, gemini],
];

/** Answers request N with `calls[N]`, a `{ name, args }`, and then with text, which ends the agent's run. */
export async function startModel(calls) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const reply = APIS.find(([path]) => path.test(request.url))?.[1];
    if (!reply) return response.writeHead(404).end();
    const turn = requests.push(body) - 1;
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(reply(calls[turn], `call_${turn}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    [Symbol.dispose]() {
      server.close();
      server.closeAllConnections();
    },
  };
}
