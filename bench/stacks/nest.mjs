// NestJS with a guard, an interceptor and AsyncLocalStorage. The decorators are applied as a compiler would.

import 'reflect-metadata';
import { AsyncLocalStorage } from 'node:async_hooks';
import { Controller, Get, Module, Param, ParseIntPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { map } from 'rxjs';

const context = new AsyncLocalStorage();

class Items {
  async find(id) {
    return { id, tenant: context.getStore().tenant };
  }
}
Param('id', ParseIntPipe)(Items.prototype, 'find', 0);
Get(':id')(Items.prototype, 'find', Object.getOwnPropertyDescriptor(Items.prototype, 'find'));
Controller('items')(Items);

class Shop {}
Module({ controllers: [Items] })(Shop);

const app = await NestFactory.create(Shop, { logger: false });
app.use((request, _response, next) => context.run({ tenant: request.get('X-Tenant') }, next));
app.useGlobalGuards({ canActivate: (call) => call.switchToHttp().getRequest().get('X-Key') === 'open' });
app.useGlobalInterceptors({ intercept: (_call, next) => next.handle().pipe(map((data) => ({ data }))) });
const server = await app.listen(0, '127.0.0.1');
console.log(`${server.address().port}`);
