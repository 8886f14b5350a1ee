#!/usr/bin/env node
import { launch } from "../src/launch.js";

launch("tableread");
