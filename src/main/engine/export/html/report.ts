// One page that needs nothing else: what was done in the person's name, who allowed it, and on what evidence.
import { createHash } from 'node:crypto'
import { formatTime } from '../../../../../schemas/values.ts'
import { actorWords, fateWords, restoreWords, STATE_WORDS } from '../../../../../schemas/wording.ts'
import { count } from '../../../domain/text.ts'
import type { Source } from '../source.ts'
import { type Content, list, Markup, markup, table, warning } from './markup.ts'
import { stepOf } from './steps.ts'
import { Story } from './story.ts'
import { STYLE } from './style.ts'

const STYLE_HASH = createHash('sha256').update(STYLE).digest('base64')
const POLICY = new Markup(`default-src 'none'; style-src 'sha256-${STYLE_HASH}'; base-uri 'none'; form-action 'none'`)

function opening({ scope, count: jobs, exportedAt, zone, brokenChain, restores }: Source): Markup {
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Who Decides: ${scope}</title>
<style>${new Markup(STYLE)}</style></head>
<body><main><h1>What was done in your name</h1>
<p>${scope}${jobs !== 1 && `: ${count(jobs, 'job')}`}. Exported from Who Decides on ${formatTime({ instant: exportedAt, zone })}. Steps are timed in ${zone}; an action’s own times are as its card showed them.</p>
<p><small>Each job was checked against the audit chain as it was exported, and any that failed is marked.
This page is not signed: for proof, ask for the JSON bundle.</small></p>
${restores.map((restore) => warning(restoreWords(restore, zone)))}
${brokenChain && warning(`The record was changed outside the app. ${brokenChain}`)}`
}

async function* contents(source: Source): AsyncGenerator<string> {
  yield '<nav><table><thead><tr><th scope="col">Started</th><th scope="col">Job</th><th scope="col">Outcome</th></tr></thead><tbody>\n'
  for await (const job of source.summaries()) {
    const [started, title, outcome] =
      'problem' in job
        ? ['', job.id, markup`<b>Altered.</b> Its record can’t be trusted.`]
        : [
            formatTime({ instant: job.createdAt, zone: source.zone }),
            job.title,
            markup`<b>${job.erased ? 'Erased' : STATE_WORDS[job.state]}${job.practice && ' (practice)'}</b><br>${job.headline}`,
          ]
    yield markup`<tr><td>${started}</td><td><a href="#job-${job.id}">${title}</a></td><td>${outcome}</td></tr>\n`.text
  }
  yield '</tbody></table></nav>'
}

function deeds(story: Story): Content {
  const rows = story.job.history.rounds.flatMap(({ decision, fates }) =>
    fates
      .filter(({ fate }) => fate !== 'left_out')
      .map(({ action, fate, receipt }) => [
        action.description.sentence,
        [markup`<b>${fateWords(fate, receipt?.proof)}</b>`, receipt && [' (', story.link(receipt.id), ')']],
        [`${actorWords(decision.by)}, on ${story.time(decision.at)} (`, story.link(decision.id), ')'],
        action.facts.length > 0
          ? action.facts.map(({ text, source }) => markup`<div>${text}${story.cite(source)}</div>`)
          : ['The request in ', story.link(decision.requestId)],
      ]),
  )
  return (
    table(['Action', 'What came of it', 'Who allowed it', 'On what evidence'], rows) ||
    markup`<p>No action is on the record.</p>`
  )
}

function models({ job: { part, history } }: Story): Content {
  if (part.plannedByRules) return markup`<p>None. It was planned by rules.</p>`
  const calls = history.all('model_call')
  const used = [...new Set(calls.map(({ model }) => model))].map((model) => {
    const its = calls.filter((call) => call.model === model)
    const tokens = its.reduce((sum, call) => sum + call.inputTokens + call.outputTokens, 0)
    return `${model}: ${count(its.length, 'call')}, ${count(tokens, 'token')}`
  })
  return list(used) || markup`<p>None.</p>`
}

function* article(story: Story): Generator<Markup> {
  const { id, title, state, headline, practice, archived, erased, createdAt } = story.job.part
  const labels = [
    `Started ${story.time(createdAt)}`,
    practice && 'practice: it touched nothing real',
    archived && 'archived',
    id,
  ]
  yield markup`<article id="job-${id}"><h2>${title}</h2><p><small>${labels.filter(Boolean).join(' · ')}</small></p>`
  if (!erased)
    yield markup`<p><b>${STATE_WORDS[state]}.</b> ${headline}</p>${deeds(story)}<h3>Models used</h3>${models(story)}<h3>Step by step</h3>\n`
  for (const [index, entry] of story.steps.entries()) {
    const [heading, content] = stepOf(story, entry)
    yield markup`<section class="step" id="entry-${entry.seq}"><time datetime="${entry.at}">${story.time(entry.at)}</time><h4>${index + 1}. ${heading}</h4>${content}</section>\n`
  }
  yield markup`</article>`
}

export async function* report(source: Source): AsyncGenerator<string> {
  yield opening(source).text
  if (source.count > 1) yield* contents(source)
  for await (const job of source.jobs()) {
    if ('problem' in job)
      yield markup`<article id="job-${job.id}"><h2>Altered: ${job.id}</h2>${warning(`${job.problem} What it holds is left out.`)}</article>`
        .text
    else for (const piece of article(new Story(job, source))) yield piece.text
  }
  yield '</main></body></html>\n'
}
