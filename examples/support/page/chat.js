// The transcript is the truth. Events only fill the wait, and after each request the page
// is drawn again from the transcript. All text goes in as text, never as HTML.

const thread = 'threads/' + encodeURIComponent(new URLSearchParams(location.search).get('thread') ?? 'default');
const $ = id => document.getElementById(id);
const cautions = {
  repeat: 'This may have been done already.',
  tainted: 'A review may have prompted this.',
};
let revision = 0; // of the transcript on show

function add(kind, text) {
  const element = Object.assign(document.createElement('div'), {className: kind, textContent: text});
  $('items').append(element);
  $('form').scrollIntoView({block: 'nearest'});
  return element;
}

function addCall(item) {
  const state = item.outcome_unknown ? 'outcome unknown' : item.state;
  const element = add('call', `${item.title || item.tool} ${JSON.stringify(item.args ?? {})}: ${state}`);
  if (item.state !== 'pending') return;
  element.append('\n', ...item.reasons.filter(r => r in cautions).map(r => cautions[r] + '\n'));
  for (const [textContent, approve] of [['Approve', true], ['Decline', false]]) {
    const onclick = () => act('resume', {decisions: [{call_id: item.call_id, approve}]});
    element.append(Object.assign(document.createElement('button'), {textContent, onclick}));
  }
}

async function showTranscript() {
  const response = await fetch(thread);
  const transcript = await response.json();
  if (!response.ok) throw new Error(transcript.message);
  const items = transcript.items ?? [];
  revision = transcript.revision;
  $('items').replaceChildren();
  for (const item of items) {
    if (item.kind === 'call') addCall(item);
    else add(item.kind, item.text);
  }
  const last = items.at(-1);
  const answered = last?.kind === 'text' && last.stop !== 'interrupted';
  $('resume').hidden = !last || answered || items.some(item => item.state === 'pending');
  $('regenerate').hidden = !last;
}

// EventSource cannot post, so this reads the stream itself.
async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unread + chunk.value).split('\n\n');
    unread = events.pop();
    for (const event of events) {
      const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s);
      yield [name, JSON.parse(data)];
    }
  }
}

// follow shows a run as it happens, and returns how it ended.
async function follow(response) {
  if (!response.ok) return response.json();
  let reply; // the text of the current turn
  for await (const [name, event] of eventsOf(response)) {
    if (name === 'turn_start') reply = undefined;
    if (name === 'text') (reply ??= add('text', '')).append(event.text);
    if (name === 'discard') reply?.remove();
    if (name === 'call_start') add('call', `${event.title || event.tool} ${event.text}`);
    if (name === 'end') return event;
  }
  throw new Error('The connection was lost.');
}

function setBusy(busy) {
  for (const button of document.querySelectorAll('button')) button.disabled = busy;
  $('stop').disabled = !busy;
}

const showError = error => { $('status').textContent = error.message; };

// act sends a command, and returns whether the server took it.
async function act(action, command) {
  let taken = false;
  setBusy(true);
  $('status').textContent = '';
  try {
    const response = await fetch(`${thread}/${action}`, {method: 'POST', body: JSON.stringify({revision, ...command})});
    taken = response.ok;
    $('status').textContent = (await follow(response)).message ?? '';
  } catch (error) {
    showError(error);
  }
  await showTranscript().catch(showError);
  setBusy(false);
  return taken;
}

$('form').onsubmit = async event => {
  event.preventDefault();
  const text = $('text').value;
  $('text').value = '';
  add('prompt', text);
  if (!await act('prompt', {text})) $('text').value = text;
};
$('stop').onclick = () => fetch(`${thread}/stop`, {method: 'POST'}).catch(showError);
$('resume').onclick = () => act('resume');
$('regenerate').onclick = () => act('regenerate');
setBusy(false);
showTranscript().catch(showError);
