import java.lang.module.ModuleDescriptor;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Prints the catalogue's jdk_throwables.txt: a line for each class of Java SE's throwables and its subclasses. */
public class JdkThrowables {
    public static void main(String[] arguments) throws Exception {
        Map<String, Set<String>> subclasses = new TreeMap<>();
        for (Module module : ModuleLayer.boot().modules()) {
            for (ModuleDescriptor.Exports exports : module.getDescriptor().exports()) {
                if (exports.isQualified() || !module.getName().startsWith("java.")) {
                    continue;
                }
                String folder = exports.source().replace('.', '/');
                try (Stream<Path> files = Files.list(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("modules", module.getName(), folder))) {
                    for (String file : files.map(it -> it.getFileName().toString()).filter(it -> it.endsWith(".class")).toList()) {
                        Class<?> type = Class.forName(module, exports.source() + "." + file.replace(".class", ""));
                        if (type != null && Throwable.class.isAssignableFrom(type.getSuperclass() == null ? Object.class : type.getSuperclass()) && Modifier.isPublic(type.getModifiers())) {
                            subclasses.computeIfAbsent(type.getSuperclass().getName(), name -> new TreeSet<>()).add(type.getName());
                        }
                    }
                }
            }
        }
        subclasses.forEach((name, heirs) -> System.out.print((name + " " + String.join(" ", heirs) + "\n").replace('.', '/')));
    }
}
