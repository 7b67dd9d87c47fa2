// Drives a server with the official TypeScript SDK, for typescript_test.go.
// It reads a plan as JSON from standard input, and prints what it saw as JSON.
// The SDK checks each structured result against the tool's output schema.

import { json } from "node:stream/consumers";

const plan = await json(process.stdin);
const info = { name: "test-client", version: "1.0.0" };
const capabilities = { elicitation: { form: {} } };

// Version 1 of the SDK speaks the revisions up to 2025-11-25.
async function version1() {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { ElicitRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");
  return {
    client: new Client(info, { capabilities }),
    elicit: ElicitRequestSchema,
    ...(await import("@modelcontextprotocol/sdk/client/stdio.js")),
    ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
  };
}

// Version 2 adds 2026-07-28, where a question comes back as the call's result.
async function version2() {
  const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  return {
    client: new Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    elicit: "elicitation/create",
    StreamableHTTPClientTransport,
    ...(await import("@modelcontextprotocol/client/stdio")),
  };
}

const { client, elicit, StdioClientTransport, StreamableHTTPClientTransport } =
  await (plan.sdk === 1 ? version1() : version2());

await client.connect(
  plan.url
    ? new StreamableHTTPClientTransport(new URL(plan.url), {
        requestInit: { headers: { Authorization: `Bearer ${plan.token}` } },
      })
    : new StdioClientTransport({ command: plan.command, env: plan.env }),
);

const { tools } = await client.listTools();
const outcomes = [];
for (const call of plan.calls) {
  const outcome = {};
  client.setRequestHandler(elicit, (request) => {
    outcome.question = request.params.message;
    return call.approve ? { action: "accept", content: {} } : { action: "decline" };
  });
  try {
    outcome.result = await client.callTool({ name: call.name, arguments: call.arguments });
  } catch (error) {
    outcome.error = { code: error.code, message: error.message };
  }
  outcomes.push(outcome);
}
await client.close();

console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), outcomes }));
