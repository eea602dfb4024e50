package dev.spar.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One job of a {@code .workloads} file: {@code === name}, then texts under {@code --- heading}. */
record Workload(String name, Map<String, String> texts) {
  static List<Workload> readAll(Path file) throws IOException {
    List<Workload> all = new ArrayList<>();
    String heading = "";
    for (String line : Files.readAllLines(file)) {
      if (line.startsWith("=== ")) {
        all.add(new Workload(line.substring(4), new HashMap<>()));
      } else if (line.startsWith("--- ")) {
        heading = line.substring(4);
      } else if (!all.isEmpty() && !line.isEmpty()) {
        all.get(all.size() - 1).texts.merge(heading, line, (before, next) -> before + "\n" + next);
      }
    }
    return all;
  }
}
