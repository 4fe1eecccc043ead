import { defineTool } from './define.ts';
import { actionRequest } from './write-handlers.ts';
import { writeInput } from './write-input.ts';

export const k8sPlan = defineTool({
  name: 'k8s_plan',
  effect: 'read',
  description:
    "Use to see what a change would do, without making it: the server's diff, warnings, whether it can be undone, and a plan ID. k8s_apply makes it.",
  input: writeInput,
  async run(args, call) {
    const { showPlan } = await import('../change/plan/plan-and-apply.ts');
    return showPlan(await actionRequest(args), call);
  },
});
