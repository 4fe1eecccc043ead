// The agent as the MCP conformance suite's client: it calls each tool at the URL, and fills in no field of a form.
const [agentEntry, url] = process.argv.slice(2);
const { createAgent, mcpServer } = await import(agentEntry);

const agent = await createAgent({
  sources: [mcpServer({ name: 'suite', url })],
  permissions: { mode: 'auto' },
  loopTools: false,
  elicit: () => ({}),
  onWarning(message) {
    throw new Error(message);
  },
});
for (const { name } of await agent.tools()) {
  const { text, failure } = await agent.call(name, name.endsWith('add_numbers') ? { a: 5, b: 3 } : {});
  if (failure) throw new Error(text);
}
await agent.close();
