// SPDX-License-Identifier: GPL-3.0-or-later

// The libraries are installed outside the checkout, and only require() looks in NODE_PATH.

import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** @type {typeof import("@bufbuild/protobuf")} */
export const protobuf = require("@bufbuild/protobuf");
/** @type {typeof import("@bufbuild/protobuf/wkt")} */
export const wellKnown = require("@bufbuild/protobuf/wkt");
/** @type {typeof import("@connectrpc/connect")} */
export const connect = require("@connectrpc/connect");
/** @type {typeof import("@connectrpc/connect-node")} */
export const connectNode = require("@connectrpc/connect-node");

export const bufScript = require.resolve("@bufbuild/buf/bin/buf");
