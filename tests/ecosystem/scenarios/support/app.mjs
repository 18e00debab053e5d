import http from 'node:http';
import express from 'express';
import Redis from 'ioredis';
import pg from 'pg';
import pino from 'pino';
import serve from './serve.cjs';

serve({ express, pg, Redis, pino, http });
