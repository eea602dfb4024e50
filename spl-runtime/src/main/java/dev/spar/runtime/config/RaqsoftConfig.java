package dev.spar.runtime.config;

import dev.spar.adapters.jdbc.DataSource;
import dev.spar.adapters.xml.Element;
import dev.spar.core.error.SplException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * esProc's {@code raqsoftConfig.xml}. Names ignore case. Unknown ones and empty values are skipped.
 */
final class RaqsoftConfig {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "charSet", "spl.charset",
          "mainPath", "spl.home",
          "tempPath", "spl.tempPath",
          "dateFormat", "spl.dateFormat",
          "timeFormat", "spl.timeFormat",
          "dateTimeFormat", "spl.dateTimeFormat",
          "nullStrings", "spl.nullStrings",
          "parallelNum", "spl.threads",
          "cursorParallelNum", "spl.cursorParts");

  private RaqsoftConfig() {}

  static Configuration parse(String xml) {
    Element root = Element.parse(xml);
    if (!root.name().equalsIgnoreCase("Config")) {
      throw SplException.badArgument("the outermost element is " + root.name() + ", not Config");
    }
    Map<String, String> settings = new HashMap<>();
    SETTINGS.forEach(
        (item, setting) ->
            find(root, "Runtime/Esproc/" + item)
                .filter(element -> !element.text().isEmpty())
                .forEach(element -> settings.put(setting, element.text())));
    settings.remove("spl.threads", "0");
    settings.remove("spl.cursorParts", "0");
    Path installation = Path.of(System.getProperty("start.home", "")).toAbsolutePath();
    settings.computeIfPresent("spl.home", (key, home) -> installation.resolve(home).toString());
    String folders = texts(root, "Runtime/Esproc/(spl|dfx)PathList/(spl|dfx)Path");
    if (!folders.isEmpty()) {
      settings.put("spl.splPath", Configuration.resolved(folders, installation));
    }
    String scripts = texts(root, "Init/SPL|dfx");
    if (!scripts.isEmpty()) {
      settings.put("spl.init", scripts);
    }
    String gateway = texts(root, "JDBC/gateway");
    if (!gateway.isEmpty()) {
      settings.put("spl.gateway", gateway);
    }
    List<DataSource> sources =
        find(root, "Runtime/DBList/DB").flatMap(RaqsoftConfig::source).toList();
    return new Configuration(settings, sources);
  }

  /** Nothing for an entry that has no name or URL yet. */
  private static Stream<DataSource> source(Element database) {
    Map<String, String> attributes = new HashMap<>();
    for (String known : DataSource.ATTRIBUTES) {
      find(database, "property")
          .filter(property -> attribute(property, "name").equalsIgnoreCase(known))
          .forEach(property -> attributes.put(known, attribute(property, "value")));
    }
    find(database, "extended")
        .forEach(
            property ->
                attributes.put(
                    DataSource.DRIVER_PROPERTY + attribute(property, "name"),
                    attribute(property, "value")));
    attributes.values().removeIf(String::isEmpty);
    String name = attribute(database, "name");
    return name.isEmpty() || !attributes.containsKey("url")
        ? Stream.empty()
        : Stream.of(new DataSource(name, attributes));
  }

  /** The elements at a path whose steps are regular expressions. */
  private static Stream<Element> find(Element start, String path) {
    Stream<Element> found = Stream.of(start);
    for (String step : path.split("/", -1)) {
      found =
          found
              .flatMap(parent -> parent.children().values().stream())
              .flatMap(List::stream)
              .filter(child -> child.name().matches("(?i)" + step));
    }
    return found;
  }

  private static String texts(Element root, String path) {
    return find(root, path)
        .map(Element::text)
        .filter(text -> !text.isEmpty())
        .collect(Collectors.joining(";"));
  }

  private static String attribute(Element element, String name) {
    return element.attributes().entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("");
  }
}
