import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Packs a Linux JDK's class library for the virtual machine, unchanged, as ZIP archives that load on demand.
 *
 * <p>Arguments: the JDK's home, the folder to write to, and perhaps the folder of the compiled support classes, which
 * has one folder for each module. With those it writes the core pack, and without them all the others, which take far
 * longer and seldom change.
 */
public final class PackLibrary {
    private static final String CORE = "core";
    private static final String BASE = "modules/java.base/";

    /** With everything that they require. Of the tools, only the compiler is here. */
    private static final List<String> MODULES = List.of(
            "java.base", "java.compiler", "java.datatransfer", "java.desktop", "java.instrument", "java.logging",
            "java.management", "java.management.rmi", "java.naming", "java.net.http", "java.prefs", "java.rmi",
            "java.scripting", "java.security.jgss", "java.security.sasl", "java.sql", "java.sql.rowset",
            "java.transaction.xa", "java.xml", "java.xml.crypto", "jdk.attach", "jdk.charsets", "jdk.dynalink",
            "jdk.httpserver", "jdk.internal.jvmstat",
            "jdk.localedata", "jdk.management", "jdk.naming.dns", "jdk.naming.rmi", "jdk.net", "jdk.security.auth",
            "jdk.security.jgss", "jdk.unsupported", "jdk.xml.dom", "jdk.zipfs", "jdk.compiler", "jdk.internal.opt");

    /** The compiler's translations, and the other tools that share its module. */
    private static final Pattern UNUSED = Pattern.compile("jdk.compiler/(sun/.*|.*/javac/launcher/.*|.*_(de|ja|zh_CN)\\.class)");

    /** The longest prefix that fits a file's path names its pack. Otherwise its module does. */
    private static final Map<String, String> PACKS = Map.ofEntries(
            Map.entry("java.base/", CORE),
            Map.entry("java.base/com/sun/crypto/", "security"),
            Map.entry("java.base/javax/crypto/", "security"),
            Map.entry("java.base/javax/net/", "security"),
            Map.entry("java.base/sun/security/", "security"),
            Map.entry("java.base/sun/security/jca/", CORE),
            Map.entry("java.base/sun/security/provider/", CORE),
            Map.entry("java.base/sun/security/provider/certpath/", "security"),
            Map.entry("java.base/sun/security/util/", CORE),
            Map.entry("java.base/sun/security/util/math/", "security"),
            Map.entry("java.base/jdk/internal/foreign/abi/", "foreign"),
            Map.entry("java.base/java/security/interfaces/", "security"),
            Map.entry("java.base/java/security/spec/", "security"),
            Map.entry("java.base/javax/security/", "security"),
            Map.entry("java.base/jdk/internal/icu/", "unicode"),
            Map.entry("java.base/jdk/internal/jimage/", "image"),
            Map.entry("java.base/jdk/internal/jrtfs/", "image"),
            Map.entry("java.base/sun/net/ftp/", "net"),
            Map.entry("java.base/sun/net/www/http/", "net"),
            Map.entry("java.base/sun/net/www/protocol/ftp/", "net"),
            Map.entry("java.base/sun/net/www/protocol/http/", "net"),
            Map.entry("java.base/sun/net/www/protocol/https/", "net"),
            Map.entry("java.logging/", CORE),
            Map.entry("jdk.net/", CORE),
            Map.entry("jdk.internal.opt/", "jdk.compiler"),
            Map.entry("jdk.unsupported/", CORE),
            Map.entry("java.desktop/java/beans/", "beans"),
            Map.entry("java.desktop/com/sun/beans/", "beans"),
            Map.entry("jdk.localedata/", CORE),
            Map.entry("jdk.localedata/sun/text/resources/cldr/ext/", "locale-formats"),
            Map.entry("jdk.localedata/sun/util/resources/cldr/ext/", "locale-names"),
            Map.entry("jdk.localedata/sun/text/resources/ext/", "locale-rules"),
            Map.entry("jdk.localedata/sun/util/resources/ext/", "locale-rules"));

    private static final List<String> HOME_FILES = List.of("conf", "legal/java.base", "lib/tzdb.dat", "release");

    /** The trusted roots, without which TLS refuses an unknown certificate with another exception than HotSpot's. */
    private static final String TRUST_FOLDER = "lib/security";

    private final SortedMap<String, SortedMap<String, Path>> packs = new TreeMap<>();
    private final TreeSet<String> index = new TreeSet<>();

    public static void main(String[] arguments) throws IOException {
        Path home = Path.of(arguments[0]);
        Path folder = Path.of(arguments[1]);
        PackLibrary library = new PackLibrary();
        try (FileSystem image = FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", home.toString()))) {
            for (String module : MODULES) {
                library.addModule(module, image.getPath("/modules", module));
            }
            library.addTrust(home);
            if (arguments.length > 2) {
                library.writeCore(home, Path.of(arguments[2]), folder);
            } else {
                library.writeOthers(folder);
            }
        }
    }

    private void addModule(String module, Path root) throws IOException {
        for (Path file : filesUnder(root)) {
            String name = root.relativize(file).toString();
            String path = module + "/" + name;
            if (UNUSED.matcher(path).matches()) {
                continue;
            }
            // The module system reads these at the start, and every search for a resource looks beside them.
            String pack = !name.contains("/") || name.startsWith("META-INF/") ? CORE : packOf(path, module);
            add(pack, "modules/" + path, file);
            if (!pack.equals(CORE)) {
                index.add(pack + " modules/" + path.substring(0, path.lastIndexOf('/')));
            }
        }
    }

    private void addTrust(Path home) throws IOException {
        for (Path file : filesUnder(home.resolve(TRUST_FOLDER))) {
            add("security", home.relativize(file).toString(), file);
        }
        index.add("security " + TRUST_FOLDER);
    }

    private static String packOf(String path, String module) {
        for (int end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
            String pack = PACKS.get(path.substring(0, end + 1));
            if (pack != null) {
                return pack;
            }
        }
        return module;
    }

    private void add(String pack, String path, Path file) {
        packs.computeIfAbsent(pack, name -> new TreeMap<>()).put(path, file);
    }

    private void writeCore(Path home, Path support, Path folder) throws IOException {
        for (Path file : filesUnder(support)) {
            add(CORE, "modules/" + support.relativize(file), file);
        }
        for (String name : HOME_FILES) {
            for (Path file : filesUnder(home.resolve(name))) {
                add(CORE, home.relativize(file).toString(), file);
            }
        }
        // The JDK lists the classes that most programs load. Side by side, they fill few blocks.
        Set<String> common = Set.copyOf(Files.readAllLines(home.resolve("lib/classlist")).stream()
                .map(name -> BASE + name + ".class")
                .toList());
        var files = new ArrayList<>(packs.get(CORE).entrySet());
        files.sort(Comparator.comparing(file -> !common.contains(file.getKey())));
        try (var pack = new PackWriter(folder.resolve(CORE + ".zip"))) {
            pack.addText("packs.txt", index);
            pack.addText("absent-packages.txt", absentPackages());
            pack.addBlocks(files, PackWriter.Method.QUICK);
        }
    }

    /** Each with its module, so that a test which needs one is not taken to have failed. */
    private static TreeSet<String> absentPackages() {
        TreeSet<String> lines = new TreeSet<>();
        for (var module : ModuleFinder.ofSystem().findAll()) {
            if (!MODULES.contains(module.descriptor().name())) {
                module.descriptor().packages().forEach(name -> lines.add(name + " " + module.descriptor().name()));
            }
        }
        return lines;
    }

    private void writeOthers(Path folder) throws IOException {
        packs.remove(CORE);
        for (var files : packs.entrySet()) {
            try (var pack = new PackWriter(folder.resolve(files.getKey() + ".zip"))) {
                pack.addBlocks(files.getValue().entrySet(), PackWriter.Method.SMALL);
            }
        }
    }

    static List<Path> filesUnder(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }
}
