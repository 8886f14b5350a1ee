// A model client that reads its settings and takes `fetch` at import, as most do.

export const url = `${process.env.OPENAI_BASE_URL}/chat/completions`;
const headers = { authorization: `Bearer ${process.env.OPENAI_API_KEY}`, "content-type": "application/json" };
const send = fetch;

export const HELLO = { model: { lead: [{ say: "Hello." }] } };

export async function ask(content = "Hi."): Promise<string> {
  const body = JSON.stringify({ model: "m", messages: [{ role: "user", content }] });
  const response = await send(url, { method: "POST", headers, body });
  if (!response.ok) throw new Error(await response.text());
  return ((await response.json()) as { choices: { message: { content: string } }[] }).choices[0].message.content;
}

export type Args = Record<string, unknown>;
export type Call = { tool: string; args: Args };
type Reply = { content: string; tool_calls?: { id: string; function: { name: string; arguments: string } }[] };

/** A tool loop. A test gives it a fault by replacing `runCalls`. */
export class Assistant {
  tools: Record<string, (args: Args) => unknown>;

  constructor(tools: Assistant["tools"]) {
    this.tools = tools;
  }

  async answer(): Promise<string> {
    const tools = Object.keys(this.tools).map((name) => ({ type: "function", function: { name } }));
    const messages: object[] = [{ role: "user", content: "Hi." }];
    for (;;) {
      const body = JSON.stringify({ model: "m", messages, tools });
      const response = await send(url, { method: "POST", headers, body });
      if (!response.ok) throw new Error(await response.text());
      const reply = ((await response.json()) as { choices: { message: Reply }[] }).choices[0].message;
      if (!reply.tool_calls) return reply.content;
      const calls = reply.tool_calls.map((call) => ({
        tool: call.function.name,
        args: JSON.parse(call.function.arguments),
      }));
      const results = await this.runCalls(calls);
      messages.push(reply);
      for (const [index, { id }] of reply.tool_calls.entries()) {
        messages.push({ role: "tool", tool_call_id: id, content: results[index] });
      }
    }
  }

  async runCalls(calls: Call[]): Promise<string[]> {
    const results = [];
    for (const call of calls) results.push(await this.run(call));
    return results;
  }

  async run({ tool, args }: Call): Promise<string> {
    try {
      return String(await this.tools[tool](args));
    } catch (error) {
      return `That went badly: ${error}`;
    }
  }
}
