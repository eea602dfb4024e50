package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operators;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Job;
import dev.spar.core.job.Settings;
import dev.spar.core.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Reads and writes text files in a folder, under given settings. */
final class TextFiles {
  private final Path home;
  private final Map<String, String> settings = new HashMap<>();

  TextFiles(Path home) {
    this.home = home;
    settings.put("spl.home", home.toString());
    settings.put("spl.threads", "3");
  }

  TextFiles with(String setting, Object value) {
    settings.put(setting, value.toString());
    return this;
  }

  Job job() {
    return new Job(
        new Settings(settings), AccessPolicy.UNRESTRICTED, text -> {}, new ConcurrentHashMap<>());
  }

  static TextOptions options(String letters) {
    Predicate<Character> has = letter -> letters.indexOf(letter) >= 0;
    return new TextOptions(
        has.test('t'),
        has.test('c'),
        has.test('s'),
        has.test('i'),
        has.test('w'),
        has.test('f'),
        has.test('k'),
        has.test('q'),
        has.test('o'),
        has.test('a'),
        has.test('p'),
        has.test('l'),
        has.test('d'),
        has.test('n'),
        has.test('v'),
        has.test('e'));
  }

  TextFiles holding(String text) throws IOException {
    return holding(text.getBytes(UTF_8));
  }

  TextFiles holding(byte[] bytes) throws IOException {
    Files.write(home.resolve("t.csv"), bytes);
    return this;
  }

  static TextRequest request(Job job, String letters) {
    return new TextRequest(DataFile.local(job, "t.csv", null), options(letters), List.of(), null);
  }

  List<List<Object>> read(String letters) {
    return readInSegments(letters, 1);
  }

  List<List<Object>> readInSegments(String letters, int segments) {
    try (Job job = job()) {
      List<List<Object>> rows = new ArrayList<>();
      for (int segment = 1; segment <= segments; segment++) {
        rows.addAll(rows(new TextSource(request(job, letters), segment, segments), job));
      }
      return rows;
    }
  }

  static List<List<Object>> rows(Source source, Job job) {
    Execution run = new Execution(job);
    Seq members = run.collect(source.scan(run));
    List<List<Object>> rows = new ArrayList<>();
    for (Object member : members == null ? Seq.empty() : members) {
      rows.add(
          Arrays.asList(
              member instanceof Rec record ? record.values() : ((Seq) member).column().toArray()));
    }
    return rows;
  }

  void write(String name, String charset, boolean appends, Seq rows) {
    try (Job job = job()) {
      Execution run = new Execution(job);
      new TextSink(TextStyle.plain(true, true, false), null)
          .to(DataFile.local(job, name, charset), appends)
          .write(Operators.scan(rows, run.batchRows()), run);
    }
  }
}
