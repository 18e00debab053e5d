const http = require('node:http');
const express = require('express');

require('./listen.js')(http.createServer(express().use(express.static(process.env.BENCH_FOLDER))));
