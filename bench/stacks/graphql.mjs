import http from 'node:http';
import { createSchema, createYoga } from 'graphql-yoga';
import listen from '../programs/listen.js';

const schema = createSchema({
  typeDefs: `
    type Author { id: Int!, name: String! }
    type Post { id: Int!, title: String!, author: Author! }
    type Query { posts(first: Int!): [Post!]! }`,
  resolvers: {
    Query: { posts: async (_, { first }) => Array.from({ length: first }, (_, id) => ({ id, title: `Post ${id}` })) },
    Post: { author: async ({ id }) => ({ id, name: `Author ${id}` }) },
  },
});
listen(http.createServer(createYoga({ schema, logging: false })));
