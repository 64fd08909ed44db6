// A notebook that is open in two tabs gets the work of both.
const readStored = (contents, path) => contents.get(path, { content: true, format: "json" });
const inTurn = (job) => navigator.locks?.request(SAVED, job) ?? job(); // plain HTTP has no locks
const textOf = (cell) => cell && [cell.source].flat().join("");

/** Lays the cells that have changed here since `base` over those of `theirs`. */
function withChanges(theirs, mine, base) {
  const cells = [...theirs.cells];
  let above = -1;
  for (const cell of mine.cells) {
    const at = cells.findIndex(({ id }) => id === cell.id);
    const old = base.cells.find(({ id }) => id === cell.id);
    if (at >= 0) above = at;
    if (JSON.stringify(cell) === JSON.stringify(old)) continue;
    if (at >= 0 && [textOf(old), textOf(cell)].includes(textOf(cells[at]))) {
      const { statkit } = cells[at].metadata; // such as a guess
      cells[at] = { ...cell, metadata: { ...(statkit && { statkit }), ...cell.metadata } };
    } else if (textOf(cell) !== textOf(old)) {
      const copy = { ...cell, id: String(Math.random()).slice(2), metadata: {} };
      cells.splice(++above, 0, at < 0 ? cell : copy);
    }
  }
  return { ...theirs, cells };
}

/** Has an open notebook follow its file, at each message on the channel `SAVED`. */
async function followFile(contents, { content }, context) {
  await context.ready;
  const { model } = context;
  let base = model.toJSON();
  async function follow() {
    if (context.isDisposed || (await contents.get(context.path)).last_modified === context.contentsModel.last_modified)
      return;
    const [mine, old, place] = [model.dirty && model.toJSON(), base, content.activeCellIndex];
    await context.revert();
    base = model.toJSON();
    if (mine) model.fromJSON(withChanges(base, mine, old));
    model.dirty = Boolean(mine);
    content.activeCellIndex = place;
    content.scrollToItem(place).catch(() => {});
  }
  const soon = () => inTurn(follow).catch(console.warn);
  const channel = new BroadcastChannel(SAVED);
  channel.onmessage = () => (model.dirty || !document.hidden) && soon();
  context.disposed.connect(() => channel.close());
  document.addEventListener("visibilitychange", soon);
  aroundSaving(context, (save) =>
    inTurn(async () => {
      await follow().catch(console.warn);
      [base] = await Promise.all([model.toJSON(), save()]);
      channel.postMessage("");
    }),
  );
}
