import type { CallContext } from '@bowline/kit';
import type { WriteArguments } from '../change/actions/arguments.ts';
import type { WriteRequest } from '../change/plan/plan-and-apply.ts';
import type { K8sContext } from './define.ts';

type Call = K8sContext & CallContext;

/** The request for one of the actions of `k8s_apply`. */
export async function actionRequest(args: WriteArguments): Promise<WriteRequest> {
  const { writeRequestOf } = await import('../change/actions/actions.ts');
  return writeRequestOf(args);
}

/** The `preview` and `run` of a tool that writes by a plan. */
export function writeHandlers<Args>(requestOf: (args: Args) => Promise<WriteRequest>) {
  return {
    async preview(args: Args, call: Call) {
      const { previewWrite } = await import('../change/plan/plan-and-apply.ts');
      return previewWrite(await requestOf(args), call);
    },
    async run(args: Args, call: Call) {
      const { runWrite } = await import('../change/plan/plan-and-apply.ts');
      return runWrite(await requestOf(args), call);
    },
  };
}
