// Moves a widget's first slider, and times its pictures from inside the page.
async (widget, { moves, dragSteps }) => {
  const handle = widget.querySelector("[role=slider]");
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const frame = () => new Promise(requestAnimationFrame);

  // The time of each new picture: it has decoded, and the next frame has been painted.
  const painted = [];
  let source = widget.querySelector("img").src;
  new MutationObserver(async () => {
    const image = widget.querySelector("img");
    if (!image || image.src === source) return;
    source = image.src;
    try {
      await image.decode();
    } catch {
      return; // A newer picture took its place.
    }
    await frame();
    await pause(0); // A frame's callbacks run before it is painted, and a task after.
    painted.push(performance.now());
  }).observe(widget, { subtree: true, childList: true, attributeFilter: ["src"] });

  // The wait from `start` to the last picture, which is known once `quiet` ms pass without another.
  async function waitFrom(start, quiet) {
    while (!(painted.at(-1) > start) || performance.now() - painted.at(-1) < quiet) {
      if (performance.now() - start > 20_000) throw new Error("The move brought no picture.");
      await pause(20);
    }
    return painted.at(-1) - start;
  }

  const track = handle.closest(".noUi-base").getBoundingClientRect();
  const from = handle.getBoundingClientRect().x + handle.offsetWidth / 2;
  const farEnd = from < track.x + track.width / 2 ? track.right : track.left;
  function mouse(type, share) {
    const at = { clientX: from + share * (farEnd - from), clientY: track.y };
    handle.dispatchEvent(new MouseEvent(type, { ...at, buttons: 1, bubbles: true }));
  }

  mouse("mousedown", 0);
  const steps = [];
  for (let turn = 0; turn < moves; turn++) {
    const start = performance.now();
    mouse("mousemove", turn % 2 ? 0 : 0.5);
    // The uneven pause keeps moves from falling at one point between frames.
    steps.push(await waitFrom(start, 60 + 7 * turn));
  }

  // A move at each frame. The last that counts is the last to bring a new value.
  const before = painted.length;
  let lastMove;
  for (let step = 1; step <= dragSteps; step++) {
    await frame();
    const [value, now] = [handle.ariaValueNow, performance.now()];
    mouse("mousemove", step / dragSteps);
    if (handle.ariaValueNow !== value) lastMove = now;
  }
  mouse("mouseup", 1);
  const drag = await waitFrom(lastMove, 200 + 2 * Math.max(...steps));
  return { steps, drag, pictures: painted.length - before };
};
