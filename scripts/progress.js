// Shows the steps of a long task on stderr. It needs no library, since it runs before any is installed.
const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const CLEAR_LINE = '\r\x1b[K';
const isLive = process.stderr.isTTY && process.env.TERM !== 'dumb';

/** The steps that have begun and not ended. The last one is shown. */
const running = [];
let timer;

const secondsSince = (start) => Math.floor((performance.now() - start) / 1000);

function draw() {
  const { title, start } = running.at(-1);
  const frame = FRAMES[Math.floor(performance.now() / FRAME_MS) % FRAMES.length];
  const line = `${frame} ${title}… ${secondsSince(start)} s`;
  // A line that wraps could not be drawn over.
  const width = (process.stderr.columns || 80) - 1;
  process.stderr.write(CLEAR_LINE + line.slice(0, width));
}

export function clearStep() {
  if (isLive && running.length > 0) process.stderr.write(CLEAR_LINE);
}

/** Shows a live line in a terminal while `work` runs, and leaves nothing behind. */
export async function passingStep(title, work) {
  if (!isLive) return work();
  const current = { title, start: performance.now() };
  running.push(current);
  draw();
  timer ??= setInterval(draw, FRAME_MS);
  try {
    return await work();
  } finally {
    clearStep();
    running.splice(running.indexOf(current), 1);
    if (running.length === 0) {
      clearInterval(timer);
      timer = undefined;
    }
  }
}

/** In a terminal, a live line that stays with its outcome and time. In a pipe, a plain line as the step begins. */
export async function step(title, work) {
  if (!isLive) {
    process.stderr.write(`${title}…\n`);
    return work();
  }
  const start = performance.now();
  let mark = '✗';
  try {
    const result = await passingStep(title, work);
    mark = '✓';
    return result;
  } finally {
    process.stderr.write(`${mark} ${title} (${secondsSince(start)} s)\n`);
  }
}
