apiVersion: v2
name: labelsieve
description: Finds the wrong labels in training data, over gRPC and REST.
type: application
version: 0.1.0
appVersion: 0.1.0
