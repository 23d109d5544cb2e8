// Unpacking the page's tables, and searching them.

const ARRAYS = { i1: Int8Array, u1: Uint8Array, i2: Int16Array, u2: Uint16Array, i4: Int32Array };

async function unpack(text, columns) {
  const binary = atob(text);
  const packed = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) packed[i] = binary.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const tables = {};
  let at = 0;
  for (const { table, name, kind, length } of columns) {
    const column = new ARRAYS[kind](length);
    const bytes = new Uint8Array(column.buffer);
    for (let plane = 0; plane < column.BYTES_PER_ELEMENT; plane++) {
      for (let i = plane; i < bytes.length; i += column.BYTES_PER_ELEMENT) bytes[i] = planes[at++];
    }
    (tables[table] ??= {})[name] = column;
  }
  return tables;
}

function rowsOf(table) {
  const columns = Object.entries(table);
  return Array.from(table.time_ms, (_, row) => Object.fromEntries(columns.map(([name, c]) => [name, c[row]])));
}

// In a sorted column, or between two of its rows.
function countUpTo(times, time, low = 0, high = times.length) {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

// In a table that is sorted by its owners and then by time: an owner's latest row, or null.
function latestRow(table, owners, owner, time) {
  const first = countUpTo(owners, owner - 1);
  const row = countUpTo(table.time_ms, time, first, countUpTo(owners, owner)) - 1;
  return row >= first ? row : null;
}
