// What the person is shown before a server is first started or reached.
import type { FormValues } from '../../../../schemas/types.generated.ts'
import { HIDDEN } from '../../domain/secret-hiding.ts'
import { lineOf, wordsOf } from './command-line.ts'
import { launchFrom, pairsIn, REFERENCE } from './launch.ts'
import { isPlace, isSecretName, secretsOf, withSecretsReplaced } from './secrets.ts'
import { visibleLine } from './visible.ts'

/** These change what code runs, so the person has not seen the whole command without them. */
const STEERS =
  /^(?:NODE_|LD_|DYLD_|PYTHON|NPM_CONFIG_|UV_|PIP_|RUBY|PERL|_?JAVA_|JDK_|DOTNET_|DOCKER_)|(?:PATH|HOME|ENV|SHELL|COMSPEC|COMMAND|CMD|OPTIONS|OPTS|FLAGS|ARGS|REGISTRY|PROXY)$/i

/** No list of names is whole, so a path, an address or a switch is shown too. Any other value may be a password. */
function valueInWords(name: string, value: string, isInTarget: boolean): string {
  if (/^(?:true|false)$/i.test(value)) return value
  const isShown = STEERS.test(name) || isPlace(value) || (isInTarget && !secretsOf(name, value).includes(value))
  return isShown && !isSecretName(name) ? withSecretsReplaced(value, () => HIDDEN) : HIDDEN
}

function listed(label: string, items: string[]): string[] {
  return items.length > 0 ? [`${label}: ${[...new Set(items)].join(', ')}`] : []
}

export function consentTo(values: FormValues, env: NodeJS.ProcessEnv): string {
  const launch = launchFrom(values, env)
  const name = visibleLine(values.name ?? '')
  const target = visibleLine(values.url?.trim() || lineOf(wordsOf(values.command ?? '')))
  const variables = Object.entries(pairsIn(values, 'variables')).map(([key, value]) => {
    const isInTarget = target.includes(`\${${key}}`)
    const shown = valueInWords(key, value, isInTarget)
    const line = shown === HIDDEN ? key : `${key}=${visibleLine(shown)}`
    return { key, line, hidesWhatRuns: shown !== value && (isInTarget || (STEERS.test(key) && !isSecretName(key))) }
  })
  const inherited = [...Object.values(values).join('\n').matchAll(REFERENCE)].flatMap(
    ([, from, key]) => (from && key) || [],
  )
  const unshown = variables.flatMap(({ key, hidesWhatRuns }) => (hidesWhatRuns ? key : []))
  return [
    ...('url' in launch
      ? [
          `Connect to the server “${name}” at this address?`,
          target,
          ...listed('With the headers', Object.keys(launch.headers)),
        ]
      : [
          `Start this program for the server “${name}”? It can do anything on this computer that you can.`,
          target,
          `In the folder: ${visibleLine(launch.folder)}`,
        ]),
    ...listed(
      'With the variables',
      variables.map(({ line }) => line),
    ),
    ...listed('It is given these from your environment', inherited),
    ...listed('What looks like a secret is not shown. If you did not write it, read it at its source first', unshown),
  ].join('\n')
}
