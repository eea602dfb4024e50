package dev.spar.api;

import dev.spar.adapters.file.TableFormat;
import dev.spar.adapters.jdbc.DataSource;
import dev.spar.adapters.jdbc.DataSources;
import dev.spar.adapters.jdbc.TableNames;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Job;
import dev.spar.core.job.Namespace;
import dev.spar.core.job.Notices;
import dev.spar.core.job.Settings;
import dev.spar.core.plan.Planner;
import dev.spar.core.value.Formats;
import dev.spar.parser.Grid;
import dev.spar.rel.planner.ScriptPlanner;
import dev.spar.runtime.catalog.Catalog;
import dev.spar.runtime.cluster.ClusterForks;
import dev.spar.runtime.config.Configuration;
import dev.spar.runtime.fragment.ClusterPlanner;
import dev.spar.runtime.interpret.ForkBody;
import dev.spar.runtime.interpret.Scripts;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * An engine: settings, functions and compiled scripts. It holds no resource unless it is given
 * pools, and many threads may share it.
 *
 * <pre>{@code
 * Script script = Spar.open().compile("=to(n).sum()");
 * Object total = script.call().set("n", 100).value();
 * }</pre>
 */
public final class Spar {
  final Settings settings;
  final AccessPolicy access;
  final Consumer<String> output;
  final Consumer<String> notices;
  final Scripts scripts;
  final DataSources sources;
  private final Namespace namespace;

  private Spar(
      Settings settings,
      AccessPolicy access,
      Consumer<String> output,
      Consumer<String> notices,
      Scripts scripts,
      DataSources sources,
      Namespace namespace) {
    this.settings = settings;
    this.access = access;
    this.output = output;
    this.notices = notices;
    this.scripts = scripts;
    this.sources = sources;
    this.namespace = namespace;
  }

  /** An engine with the settings of the {@code spl.*} system properties. */
  public static Spar open() {
    return builder().open();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Compiles {@code .spl} text. */
  public Script compile(String text) {
    return compile("", text);
  }

  /** Likewise, with a name for errors to give. */
  public Script compile(String name, String text) {
    return SparException.guard(() -> new Script(this, scripts.compile(name, text)));
  }

  /**
   * Compiles a {@code .spl}, {@code .splx} or {@code .dfx} file, unless it is unchanged since last
   * time.
   */
  public Script load(Path file) {
    String name = String.valueOf(file.getFileName());
    return SparException.guard(
        () -> new Script(this, scripts.load(name, file, settings.get("spl.charset"))));
  }

  /**
   * Compiles a script on a class path. The scripts that it calls are looked for there too, if no
   * file has their name.
   */
  public Script load(String resource, ClassLoader loader) {
    return SparException.guard(
        () -> {
          URL found = loader.getResource(resource);
          if (found == null) {
            throw new SplException(
                ErrorCode.IO, "there is no script " + resource + " on the class path");
          }
          return new Script(
              this, scripts.load(resource, found, settings.get("spl.charset")), loader);
        });
  }

  /**
   * The script file that a name means, as for {@code call}: in a folder of {@code spl.splPath}, or
   * else in the home folder. The name may lack its extension.
   */
  public Optional<Path> find(String name) {
    return SparException.guard(() -> Optional.ofNullable(Scripts.find(name, settings, access)));
  }

  /**
   * A query on files as a script, whose {@code ?} are set by {@link Call#placeholders}. Its result
   * is {@link Rows}; an empty table, with its fields, if there are none; null after {@code into}.
   */
  public Script sql(String query) {
    return SparException.guard(() -> new Script(this, scripts.query(query)));
  }

  /** Compiles a grid that is already read, or is being edited. */
  public Script compileGrid(String name, Grid grid) {
    return SparException.guard(() -> new Script(this, scripts.compile(name, grid)));
  }

  /** Starts a job for a debugger or a prompt, with an empty script. */
  public Session session() {
    return new Session(this);
  }

  /** Reads the declarations of all functions; keep the result. */
  public Reference reference() {
    return new Reference(scripts.catalog());
  }

  /** A plan stays on this machine unless the script may use the cluster. */
  Planner newPlanner() {
    return settings.get("spl.cluster") != null
            && access.permissions().contains(AccessPolicy.Permission.CLUSTER)
        ? ClusterPlanner.of(settings)
        : new ScriptPlanner();
  }

  Job newJob() {
    Map<Class<?>, Object> services = new ConcurrentHashMap<>(4);
    services.put(Scripts.class, scripts);
    services.put(Planner.class, newPlanner());
    services.put(DataSources.class, sources);
    services.put(ForkBody.Hosts.class, new ClusterForks());
    services.put(Namespace.class, namespace);
    services.put(Notices.class, new Notices(notices));
    ClassLoader application = Thread.currentThread().getContextClassLoader();
    services.put(
        ClassLoader.class, application == null ? Spar.class.getClassLoader() : application);
    Job job = new Job(settings, access, output, services);
    sources.lendTo(job);
    return job;
  }

  /**
   * How the names of the files end that {@code T} and SQL take for tables, such as {@code .csv}.
   */
  public List<String> tableExtensions() {
    List<String> endings = new ArrayList<>();
    for (String text : List.of(".csv", ".tsv", ".txt")) {
      endings.addAll(List.of(text, text + ".gz"));
    }
    for (TableFormat format :
        ServiceLoader.load(TableFormat.class, TableFormat.class.getClassLoader())) {
      format.extensions().forEach(extension -> endings.add("." + extension));
    }
    return endings;
  }

  /** The names of the data sources that scripts can {@code connect} to. */
  public List<String> dataSources() {
    return sources.names();
  }

  /** The tables and views of a data source's own schema, each as a query would spell it. */
  public List<String> tables(String dataSource) {
    return SparException.guard(() -> TableNames.of(sources.named(dataSource)));
  }

  /** Connects to a data source and disconnects. Gives the database's product name and version. */
  public String testConnection(String dataSource) {
    return SparException.guard(() -> sources.named(dataSource).test());
  }

  /**
   * The same engine with some settings changed. If {@code spl.config} is among them, that file is
   * read first, so that the others override it.
   */
  public Spar with(Map<String, String> changes) {
    return SparException.guard(() -> changed(changes, List.of()));
  }

  private Spar changed(Map<String, String> given, List<DataSource> added) {
    Map<String, String> changes = new HashMap<>(given);
    DataSources known = sources;
    String file = given.get("spl.config");
    if (file != null) {
      Configuration configuration = Configuration.read(Path.of(file));
      configuration.settings().forEach(changes::putIfAbsent);
      known = known.with(configuration.sources());
    }
    Map<String, String> all = new HashMap<>(settings.all());
    all.putAll(changes);
    Spar engine =
        new Spar(new Settings(all), access, output, notices, scripts, known.with(added), namespace);
    if (changes.containsKey("spl.dateFormat")
        || changes.containsKey("spl.timeFormat")
        || changes.containsKey("spl.dateTimeFormat")) {
      Formats.configure(
          all.get("spl.dateFormat"), all.get("spl.timeFormat"), all.get("spl.dateTimeFormat"));
    }
    for (String name : changes.getOrDefault("spl.init", "").split(";", -1)) {
      if (!name.isBlank()) {
        engine.initialise(name.strip());
      }
    }
    return engine;
  }

  private void initialise(String script) {
    Path file = Scripts.find(script, settings, AccessPolicy.UNRESTRICTED);
    if (file == null) {
      throw new SplException(ErrorCode.IO, "there is no start-up script " + script);
    }
    load(file).call().run().close();
  }

  /**
   * The same engine for scripts that are not trusted. They reach only files under the root, which
   * becomes the home folder unless one under it was set, and do only what is allowed.
   *
   * @param secrets files that stay out of reach even under the root, as the configuration file does
   */
  public Spar confinedTo(Path root, Set<Permission> allowed, List<Path> secrets) {
    Path folder = root.toAbsolutePath().normalize();
    Set<AccessPolicy.Permission> permissions = EnumSet.noneOf(AccessPolicy.Permission.class);
    allowed.forEach(each -> permissions.add(AccessPolicy.Permission.valueOf(each.name())));
    List<Path> withheld = new ArrayList<>(secrets);
    setting("spl.config").ifPresent(file -> withheld.add(Path.of(file)));
    boolean stays = setting("spl.home").isPresent() && home().startsWith(folder);
    Spar moved = stays ? this : with(Map.of("spl.home", folder.toString()));
    AccessPolicy policy = new AccessPolicy(folder, permissions, withheld, null, null, false);
    return new Spar(moved.settings, policy, output, notices, scripts, sources, namespace);
  }

  /**
   * The same {@linkplain #confinedTo confined} engine with less in reach. Its scripts cannot see
   * the folder to which other engines spill, unless they are given a folder in it.
   *
   * @param folders relative to the root
   */
  public Spar narrowedTo(List<Path> folders, Collection<String> dataSources) {
    return narrowedTo(folders, List.of(), dataSources);
  }

  /**
   * Likewise, with folders in other stores, such as {@code s3://bucket/sales}. If there are none,
   * those stores are out of reach, unless the whole root is among the folders.
   */
  public Spar narrowedTo(
      List<Path> folders, List<String> remoteFolders, Collection<String> dataSources) {

    Path scratch =
        home()
            .resolve(setting("spl.tempPath").orElse(System.getProperty("java.io.tmpdir")))
            .normalize();
    AccessPolicy policy = access.narrowedTo(folders, remoteFolders, scratch);
    return new Spar(
        settings, policy, output, notices, scripts, sources.only(dataSources), namespace);
  }

  /**
   * The same {@linkplain #confinedTo confined} engine without any permission, and with databases
   * that it can only read.
   */
  public Spar readOnly() {
    return new Spar(settings, access.readOnly(), output, notices, scripts, sources, namespace);
  }

  /**
   * The same engine with {@code env} variables, registered scripts and locks of its own, in place
   * of the process's. Engines that are made from it share them.
   */
  public Spar withOwnNamespace() {
    return new Spar(settings, access, output, notices, scripts, sources, new Namespace());
  }

  /**
   * The same engine with a pool for each database server that it reaches by URL. It needs HikariCP
   * on the class path. Engines that are made from it share the pools, until {@link #closePools}.
   */
  public Spar withPools() {
    return new Spar(settings, access, output, notices, scripts, sources.pooled(), namespace);
  }

  public void closePools() {
    sources.closePools();
  }

  /** Whether its scripts may read a file. */
  public boolean mayRead(Path file) {
    return access.allows(home().resolve(file).normalize());
  }

  /** The same engine with one more data source, given as for {@link Builder#dataSource}. */
  public Spar withDataSource(String name, Map<String, String> attributes) {
    return SparException.guard(() -> changed(Map.of(), List.of(new DataSource(name, attributes))));
  }

  /**
   * The same engine with other listeners for {@link Builder#output} and {@link Builder#notices}.
   */
  public Spar withListeners(Consumer<String> printer, Consumer<String> listener) {
    return new Spar(settings, access, printer, listener, scripts, sources, namespace);
  }

  /** The value of a setting, if it was given one. */
  public Optional<String> setting(String name) {
    return Optional.ofNullable(settings.get(name));
  }

  /** A setting that is a size in bytes, such as {@code 512m}. */
  public long size(String name, long otherwise) {
    return SparException.guard(() -> settings.size(name, otherwise));
  }

  /** The first data source that every script finds connected. */
  public Optional<String> autoConnected() {
    return sources.autoConnected();
  }

  /** Where relative paths start. */
  public Path home() {
    return settings.home();
  }

  public static final class Builder {
    private final Map<String, String> settings = new HashMap<>();
    private final List<Class<?>> functions = new ArrayList<>();
    private final List<DataSource> sources = new ArrayList<>();

    private Consumer<String> output = text -> System.err.print(text);
    private Consumer<String> notices = text -> System.err.println(text);

    private Builder() {
      for (String name : System.getProperties().stringPropertyNames()) {
        if (name.startsWith("spl.")) {
          settings.put(name, System.getProperty(name));
        }
      }
    }

    /** A setting, such as {@code spl.home} or {@code spl.threads}. */
    public Builder set(String name, Object value) {
      settings.put(name, value.toString());
      return this;
    }

    /**
     * Reads settings and data sources from Spar's configuration file or a {@code
     * raqsoftConfig.xml}. System properties and whatever is set here override the file.
     */
    public Builder config(Path file) {
      return set("spl.config", file);
    }

    /**
     * Names a database for {@code connect}.
     *
     * @param attributes {@code url}, and any of {@code user}, {@code password}, {@code
     *     passwordEnv}, {@code driver}, {@code autoConnect}, {@code batchSize} and {@code
     *     property.NAME}
     */
    public Builder dataSource(String name, Map<String, String> attributes) {
      sources.add(SparException.guard(() -> new DataSource(name, attributes)));
      return this;
    }

    /**
     * Names a database whose connections come from the application, as from its pool. Spar commits
     * its own work on them, and closes them with their settings as they were. To work inside the
     * application's transaction, use {@link Call#connection}.
     */
    public Builder dataSource(String name, javax.sql.DataSource pool) {
      return dataSource(name, pool, Map.of());
    }

    /** Likewise, with the attributes {@code autoConnect} or {@code batchSize}. */
    public Builder dataSource(
        String name, javax.sql.DataSource pool, Map<String, String> attributes) {
      sources.add(SparException.guard(() -> DataSource.of(name, pool, attributes)));
      return this;
    }

    /** Adds the functions that a public class declares with {@code SplFunction}. */
    public Builder functions(Class<?> declaring) {
      functions.add(declaring);
      return this;
    }

    /** Takes what scripts print with {@code output}; by default, standard error does. */
    public Builder output(Consumer<String> printer) {
      output = printer;
      return this;
    }

    /** Takes remarks on a running script, such as that a variable hides a field. */
    public Builder notices(Consumer<String> listener) {
      notices = listener;
      return this;
    }

    public Spar open() {
      List<Class<?>> added = List.copyOf(functions);
      Scripts scripts =
          new Scripts(() -> added.isEmpty() ? Catalog.standard() : Catalog.standard().with(added));
      Spar plain =
          new Spar(
              new Settings(Map.of()),
              AccessPolicy.UNRESTRICTED,
              output,
              notices,
              scripts,
              DataSources.NONE,
              Namespace.OF_PROCESS);
      return SparException.guard(() -> plain.changed(settings, sources));
    }
  }
}
