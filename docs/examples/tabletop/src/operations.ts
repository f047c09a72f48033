// What the bridge asks of Rollbook. The types of variables and answers follow from the schema.
import { graphql, type ResultOf, type VariablesOf } from "gql.tada";

export const Me = graphql(`
  query Me {
    me { campaignId }
  }
`);

export const Head = graphql(`
  query Head($campaign: ID!) {
    campaign(id: $campaign) { headIndex }
  }
`);

export const Actor = graphql(`
  query Actor($campaign: ID!, $actor: String!) {
    campaign(id: $campaign) {
      characters(externalId: $actor) { nodes { id } }
      pendingAttacks { index awaiting { id } }
    }
  }
`);

export const CreateCharacter = graphql(`
  mutation CreateCharacter($campaign: ID!, $input: CreateCharacterInput!, $key: String!) {
    createCharacter(campaignId: $campaign, input: $input, idempotencyKey: $key) { character { id } }
  }
`);

export const Roll = graphql(`
  mutation Roll($campaign: ID!, $input: RollInput!, $key: String!) {
    roll(campaignId: $campaign, input: $input, idempotencyKey: $key) { entry { index } }
  }
`);

export const ResolveAttack = graphql(`
  mutation ResolveAttack($campaign: ID!, $input: ResolveAttackInput!, $key: String!) {
    resolveAttack(campaignId: $campaign, input: $input, idempotencyKey: $key) { entry { index } }
  }
`);

export const Entries = graphql(`
  subscription Entries($campaign: ID!, $after: Int!) {
    entries(campaignId: $campaign, after: $after) {
      entry {
        index
        summary
        dice { sides face }
        character { externalId }
        awaiting { externalId }
      }
      receipt
    }
  }
`);

export type Entry = ResultOf<typeof Entries>["entries"]["entry"];
export type Sheet = VariablesOf<typeof CreateCharacter>["input"]["sheet"];
export type Choice = VariablesOf<typeof ResolveAttack>["input"]["choice"];
