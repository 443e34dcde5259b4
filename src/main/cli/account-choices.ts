// An account's choices, such as about each of a server's tools, in a terminal.
import type { FormValues } from '../../../schemas/types.generated.ts'
import type { AccountView, ChoiceGroup, FormField } from '../../../schemas/views.ts'
import { withHiddenShown } from '../../../schemas/hidden-characters.ts'
import { chosenIn } from '../../../schemas/form-fields.ts'
import { Refusal } from '../domain/refusal.ts'
import { clip, oneLine } from '../domain/text.ts'

const shown = (text: string): string => withHiddenShown(oneLine(text))

export function groupNamed({ label, choiceGroups }: AccountView, title: string): ChoiceGroup {
  const group = choiceGroups.find((each) => each.title === title)
  if (!group) throw new Refusal('not_found', `${label} has no "${clip(title, 100)}". See: who-decides account choices`)
  return group
}

export function groupsText({ label, choiceGroups, choices }: AccountView): string {
  const lines = choiceGroups.flatMap((group) => [
    `${shown(group.title)}  ${clip(shown(group.text), 80)}`,
    ...chosenIn(group, choices).map((choice) => `  ✓ ${shown(choice)}`),
  ])
  return lines.join('\n') || `${oneLine(label)} has nothing to choose.`
}

function takes({ type, choices }: FormField): string {
  return type === 'switch' ? 'yes | no' : (choices?.map(({ label }) => shown(label)).join(' | ') ?? 'any text')
}

export function groupText(group: ChoiceGroup, choices: FormValues): string {
  return [
    shown(group.title),
    ...withHiddenShown(group.text)
      .split('\n')
      .map((line) => `  > ${line}`),
    ...group.fields.flatMap((field, index) => {
      const value = choices[field.name] || (field.type === 'switch' ? 'no' : '(none)')
      const now = field.choices?.find((each) => each.value === value)?.label ?? value
      return [
        `${index + 1}. ${field.label}: ${shown(now)}`,
        ...(field.hint ? [`   ${field.hint}`] : []),
        `   Takes: ${takes(field)}`,
      ]
    }),
  ].join('\n')
}

function valueOf(field: FormField, typed: string): string {
  if (typed === '' || (field.type === 'switch' && typed === 'no')) return ''
  const offered = field.type === 'switch' ? [{ value: 'yes', label: 'yes' }] : field.choices
  if (!offered) return typed
  const choice = offered.find(({ value, label }) => typed === value || typed === label)
  if (!choice) throw new Refusal('invalid_input', `"${field.label}" takes: ${takes(field)}.`)
  return choice.value
}

/** A field is named by its number in the group or by the start of its label, since its name may hold a hash. */
export function chosenValues(group: ChoiceGroup, pairs: string[]): FormValues {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, wanted, typed = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? []
      const [field, another] = group.fields.filter(
        ({ label }, index) =>
          wanted && (wanted === String(index + 1) || label.toLowerCase().startsWith(wanted.toLowerCase())),
      )
      if (field && !another) return [field.name, valueOf(field, typed)]
      const fields = group.fields.map(({ label }, index) => `  ${index + 1}. ${label}`)
      const usage = 'Give each choice as FIELD=VALUE, with the number of one of these or the start of its label:'
      throw new Refusal('invalid_input', [usage, ...fields].join('\n'))
    }),
  )
}
