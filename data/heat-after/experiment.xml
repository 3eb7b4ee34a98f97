<?xml version="1.0"?>
<!-- Constructed, not measured: what heat.c might cost on eight MPI ranks, with its table. -->
<HPCToolkitExperiment version="2.2">
<Header n="heat-after (constructed)"/>
<SecCallPathProfile i="0" n="heat-after (constructed)">
<SecHeader>
 <MetricTable>
  <Metric i="0" n="REALTIME (sec):Sum (I)" v="derived-incr" t="inclusive" partner="1" show="1" show-percent="1">
   <MetricFormula t="combine" frm="sum($0, $0)"/><MetricFormula t="finalize" frm="$0"/>
  </Metric>
  <Metric i="1" n="REALTIME (sec):Sum (E)" v="derived-incr" t="exclusive" partner="0" show="1" show-percent="1">
   <MetricFormula t="combine" frm="sum($1, $1)"/><MetricFormula t="finalize" frm="$1"/>
  </Metric>
 </MetricTable>
 <MetricDBTable>
  <MetricDB i="0" n="REALTIME (sec) (I)" t="inclusive" db-glob="*.metric-db" db-id="0" db-num-metrics="2"/>
  <MetricDB i="1" n="REALTIME (sec) (E)" t="exclusive" db-glob="*.metric-db" db-id="1" db-num-metrics="2"/>
 </MetricDBTable>
 <LoadModuleTable><LoadModule i="2" n="heat"/><LoadModule i="3" n="libmpi.so"/></LoadModuleTable>
 <FileTable><File i="4" n="../heat.c"/><File i="5" n="&lt;unknown file&gt;"/></FileTable>
 <ProcedureTable>
  <Procedure i="10" n="&lt;program root&gt;" f="4"/>
  <Procedure i="11" n="main"/>
  <Procedure i="12" n="step"/>
  <Procedure i="13" n="light_burner"/>
  <Procedure i="14" n="relax"/>
  <Procedure i="15" n="conductivity"/>
  <Procedure i="16" n="residual"/>
  <Procedure i="17" n="global_sum"/>
  <Procedure i="18" n="MPI_Allreduce"/>
  <Procedure i="19" n="tabulate"/>
 </ProcedureTable>
</SecHeader>
<SecCallPathProfileData><M n="0" v="16.464"/>
<PF i="2" n="10" l="0" f="5" lm="2"><M n="0" v="16.464"/>
 <C i="3" l="0"><M n="0" v="16.464"/>
  <PF i="4" n="11" l="73" f="4" lm="2"><M n="0" v="16.464"/>
   <C i="5" l="78"><M n="0" v="0.064"/>
    <PF i="6" n="19" l="26" f="4" lm="2"><M n="0" v="0.064"/>
     <L i="7" l="28"><M n="0" v="0.064"/>
      <C i="8" l="29"><M n="0" v="0.064"/>
       <PF i="9" n="15" l="14" f="4" lm="2"><M n="0" v="0.064"/><M n="1" v="0.064"/>
        <S i="10" l="16"><M n="0" v="0.004"/><M n="1" v="0.004"/></S>
        <L i="11" l="19"><M n="0" v="0.056"/><M n="1" v="0.056"/>
         <S i="12" l="19"><M n="0" v="0.0096"/><M n="1" v="0.0096"/></S>
         <S i="13" l="20"><M n="0" v="0.0384"/><M n="1" v="0.0384"/></S>
         <S i="14" l="21"><M n="0" v="0.008"/><M n="1" v="0.008"/></S>
        </L>
        <S i="15" l="23"><M n="0" v="0.004"/><M n="1" v="0.004"/></S>
       </PF>
      </C>
     </L>
    </PF>
   </C>
   <L i="16" l="79"><M n="0" v="16.4"/>
    <C i="17" l="80"><M n="0" v="16.4"/>
     <PF i="18" n="12" l="66" f="4" lm="2"><M n="0" v="16.4"/>
      <C i="19" l="68"><M n="0" v="0.8"/>
       <PF i="20" n="13" l="32" f="4" lm="2"><M n="0" v="0.8"/><M n="1" v="0.8"/>
        <L i="21" l="34"><M n="0" v="0.8"/><M n="1" v="0.8"/>
         <S i="22" l="35"><M n="0" v="0.8"/><M n="1" v="0.8"/></S>
        </L>
       </PF>
      </C>
      <C i="23" l="69"><M n="0" v="10.8"/>
       <PF i="24" n="14" l="38" f="4" lm="2"><M n="0" v="10.8"/><M n="1" v="10.8"/>
        <L i="25" l="41"><M n="0" v="10.8"/>
         <L i="26" l="42"><M n="0" v="10.8"/><M n="1" v="10.8"/>
          <S i="27" l="43"><M n="0" v="1.6"/><M n="1" v="1.6"/></S>
          <S i="28" l="44"><M n="0" v="3.6"/><M n="1" v="3.6"/></S>
          <S i="29" l="45"><M n="0" v="4"/><M n="1" v="4"/></S>
          <S i="30" l="46"><M n="0" v="1.6"/><M n="1" v="1.6"/></S>
         </L>
        </L>
       </PF>
      </C>
      <C i="31" l="70"><M n="0" v="4.8"/>
       <PF i="32" n="16" l="57" f="4" lm="2"><M n="0" v="4.8"/><M n="1" v="3.2"/>
        <L i="33" l="60"><M n="0" v="3.2"/>
         <L i="34" l="61"><M n="0" v="3.2"/><M n="1" v="3.2"/>
          <S i="35" l="62"><M n="0" v="3.2"/><M n="1" v="3.2"/></S>
         </L>
        </L>
        <C i="36" l="63"><M n="0" v="1.6"/>
         <PF i="37" n="17" l="52" f="4" lm="2"><M n="0" v="1.6"/>
          <C i="38" l="54"><M n="0" v="1.6"/>
           <PF i="39" n="18" l="0" f="5" lm="3"><M n="0" v="1.6"/><M n="1" v="1.6"/>
            <S i="40" l="0"><M n="0" v="1.6"/><M n="1" v="1.6"/></S>
           </PF>
          </C>
         </PF>
        </C>
       </PF>
      </C>
     </PF>
    </C>
   </L>
  </PF>
 </C>
</PF>
</SecCallPathProfileData>
</SecCallPathProfile>
</HPCToolkitExperiment>
