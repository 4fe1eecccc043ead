// The MCP SDK loads Ajv for its default validator of JSON Schema. Our clients and servers pass their own, so all that
// Ajv would do is lengthen every start.
const PROVIDER = /@modelcontextprotocol[\\/]sdk[\\/].*ajv-provider\.js$/;

export const withoutAjv = {
  name: 'without-ajv',
  load: {
    filter: { id: PROVIDER },
    handler: () => `export class AjvJsonSchemaValidator {
      constructor() { throw new Error('Ajv is not bundled. Pass jsonSchemaValidator.'); }
    }`,
  },
};
