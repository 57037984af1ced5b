// Calls the three RPCs from Node: npm install && npm run generate && node call.js 127.0.0.1:50051

import { fromJson } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";

import * as pb from "./generated/labelsieve/v1/labelsieve_pb.js";

const transport = createGrpcTransport({ baseUrl: `http://${process.argv[2]}`, pingIntervalMs: 100 });
const sieve = createClient(pb.LabelSieveService, transport);
const rowsWhere = (values, wanted) => values.flatMap((value, row) => (value === wanted ? [row] : []));

// The price of row 7 has lost its decimal point, and three rows in a thousand are filed under the wrong size.
const areas = Array.from({ length: 3000 }, (_, row) => 30 + ((row * 37) % 170));
const features = areas.map((area) => [area]);
const prices = areas.map((area, row) => (2 * area + Math.sin(row)) * (row === 7 ? 10 : 1));
const sizes = areas.map((area, row) => (area > 100 !== (row % 1000 < 3) ? "large" : "small"));

const estimate = await sieve.estimateNoise(fromJson(pb.EstimateNoiseRequestSchema, { features, labels: prices }));
const filter = await sieve.filterRegression(fromJson(pb.FilterRegressionRequestSchema, { features, labels: prices }));
const detection = await sieve.detectLabelNoise(fromJson(pb.DetectLabelNoiseRequestSchema, { features, labels: sizes }));
console.log("most suspect price:", estimate.score.indexOf(Math.max(...estimate.score)));
console.log("dropped prices:", rowsWhere(filter.keep, false).join());
console.log("flagged sizes:", rowsWhere(detection.flagged, true).join());

const again = fromJson(pb.FilterRegressionRequestSchema, { features, labels: prices, seed: 1, selfTest: true });
for await (const { kind } of createClient(pb.ProgressService, transport).filterRegression(again)) {
  if (kind.case === "progress") console.error(`${kind.value.stage}: ${Math.round(100 * kind.value.share)}%`);
  else console.log("with progress:", rowsWhere(kind.value.keep, false).join());
}
