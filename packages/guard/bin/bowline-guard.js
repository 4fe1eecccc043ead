#!/usr/bin/env node
// A hook that ends with any status but 2 lets the command run, so even a broken install must end with 2.
process.on('uncaughtException', (error) => {
  console.error(`bowline-guard: ${error.message}`);
  process.exit(2);
});
require('../dist/main.cjs');
